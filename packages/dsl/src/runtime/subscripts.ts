import { excerpt } from "../errors.js";
import { indexText } from "./code-points.js";
import { keysOf, lookUp } from "./dicts.js";
import type { Evaluation } from "./evaluation.js";
import { buildList, itemAt } from "./lists.js";
import { type Dict, describe, expectInteger, isDict, isList, type Value } from "./values.js";

const KEYS_SHOWN = 6;

export function subscript(run: Evaluation, object: Value, key: Value): Value {
  if (isDict(object)) {
    const value = lookUp(run, object, key);
    return value === undefined ? failMissingKey(run, object, key) : value;
  }
  if (typeof key === "string") {
    run.fail("wrong_type", `Cannot read the key ${excerpt(key)} of ${describe(object)}${lengthHint(key)}`);
  }
  if (isList(object)) return itemAt(run, object, resolveIndex(run, key, object.length));
  if (typeof object !== "string") return run.fail("wrong_type", `Cannot index ${describe(object)}`);
  const { length, cut } = indexText(run, object);
  const index = resolveIndex(run, key, length);
  return cut(index, index + 1);
}

export function slice(run: Evaluation, object: Value, start: Value, stop: Value, step: Value): Value {
  if (isList(object)) {
    const { first, stride, count } = resolveSlice(run, object.length, start, stop, step);
    return buildList(run, count, (index) => itemAt(run, object, first + index * stride));
  }
  if (typeof object !== "string") return run.fail("wrong_type", `Cannot slice ${describe(object)}`);
  const { length, cut } = indexText(run, object);
  const { first, stride, count } = resolveSlice(run, length, start, stop, step);
  if (stride === 1) return cut(first, first + count);
  // Each character is cut out and joined again.
  run.spend(2 * count);
  return buildList(run, count, (index) => cut(first + index * stride, first + index * stride + 1)).join("");
}

function resolveIndex(run: Evaluation, key: Value, length: number): number {
  const index = expectInteger(run, key, "An index");
  if (index >= -length && index < length) return index < 0 ? index + length : index;
  return run.fail("index_out_of_range", `Index ${index} is out of range for a length of ${length}`);
}

function resolveSlice(run: Evaluation, length: number, start: Value, stop: Value, step: Value) {
  const stride = step === null ? 1 : expectInteger(run, step, "A slice step");
  if (stride === 0) run.fail("wrong_value", "A slice step cannot be zero");
  const [low, high] = stride > 0 ? [0, length] : [-1, length - 1];
  const clamp = (bound: Value, omitted: number): number => {
    if (bound === null) return omitted;
    const index = expectInteger(run, bound, "A slice bound");
    return Math.max(low, Math.min(high, index < 0 ? index + length : index));
  };
  const first = clamp(start, stride > 0 ? low : high);
  const end = clamp(stop, stride > 0 ? high : low);
  return { first, stride, count: Math.max(0, Math.ceil((end - first) / stride)) };
}

function failMissingKey(run: Evaluation, dict: Dict, key: Value): never {
  const keys = keysOf(run, dict);
  const more = keys.length > KEYS_SHOWN ? ` and ${keys.length - KEYS_SHOWN} more` : "";
  const known = keys.length
    ? `the keys are ${keys.slice(0, KEYS_SHOWN).map(excerpt).join(", ")}${more}`
    : "the dict is empty";
  const wanted = typeof key === "string" ? excerpt(key) : `that is ${describe(key)}`;
  return run.fail("missing_key", `There is no key ${wanted}; ${known}${lengthHint(key)}`);
}

function lengthHint(key: Value): string {
  return key === "length" ? "; write len(x) for a length" : "";
}
