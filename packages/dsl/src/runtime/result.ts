import { entriesOf } from "./dicts.js";
import type { Evaluation } from "./evaluation.js";
import { itemAt } from "./lists.js";
import { type Dict, isList, type List, type Value } from "./values.js";

/** Characters plus items, and levels of nesting, as if the value were written out. */
interface Extent {
  size: number;
  height: number;
}

/** Small containers are quicker to measure again than to remember. */
const MIN_MEMOIZED_SIZE = 256;

/** Checks that a whole value is JSON data within the limits, so that whoever receives it can walk it safely. */
export function checkResult(run: Evaluation, value: Value): void {
  if (typeof value === "string") run.checkSize(value.length);
  else if (typeof value === "object" && value !== null) measure(run, value, 1, new Map());
}

/**
 * A container that appears several times counts towards the size each time, but is walked only once. A value that
 * doubles `[x, x]` again and again is therefore refused quickly.
 */
function measure(run: Evaluation, container: List | Dict, depth: number, known: Map<object, Extent>): Extent {
  const remembered = known.get(container);
  run.checkDepth(depth + (remembered ? remembered.height - 1 : 0));
  if (remembered) return remembered;

  const extent = { size: 0, height: 1 };
  const include = (value: Value, keyLength: number): void => {
    run.spend(1);
    extent.size += 1 + keyLength;
    if (typeof value === "string") extent.size += value.length;
    else if (typeof value === "object" && value !== null) {
      const inner = measure(run, value, depth + 1, known);
      extent.size += inner.size;
      extent.height = Math.max(extent.height, inner.height + 1);
    }
    run.checkSize(extent.size);
  };
  if (isList(container)) {
    for (let index = 0; index < container.length; index++) include(itemAt(run, container, index), 0);
  } else {
    for (const [key, value] of entriesOf(run, container)) include(value, key.length);
  }
  if (extent.size >= MIN_MEMOIZED_SIZE) known.set(container, extent);
  return extent;
}
