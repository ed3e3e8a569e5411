import { keysOf } from "./dicts.js";
import type { Evaluation } from "./evaluation.js";
import { isList, type Value } from "./values.js";

/** Unlike in JavaScript, an empty list or dict is false. */
export function isTruthy(run: Evaluation, value: Value): boolean {
  if (typeof value !== "object" || value === null) return Boolean(value);
  return (isList(value) ? value : keysOf(run, value)).length > 0;
}
