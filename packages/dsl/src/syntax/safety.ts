import { excerpt, type Location, UnsafeExpressionError } from "../errors.js";
import type { Node } from "./tree.js";

const UNSAFE_WORDS = new Set(["import", "lambda", "def", "eval", "exec"]);

/** A word after a dot is only a key, so `steps.eval.output` is allowed. A dunder name is refused everywhere. */
export function refuseUnsafeName(name: string, afterDot: boolean, location: Location): void {
  refuseDunder(name, location);
  if (!afterDot && UNSAFE_WORDS.has(name)) {
    throw new UnsafeExpressionError(`"${name}" is not allowed in an expression`, location);
  }
}

/** Refuses a dunder that is written as a string where a key goes, as in `x["__class__"]`. */
export function refuseUnsafeKey(key: Node, source: string): void {
  if (key.kind === "literal" && typeof key.value === "string") {
    refuseDunder(key.value, { source, position: key.position });
  }
}

function refuseDunder(name: string, location: Location): void {
  if (/^__.+__$/.test(name)) {
    throw new UnsafeExpressionError(`The dunder name ${excerpt(name)} is not allowed`, location);
  }
}
