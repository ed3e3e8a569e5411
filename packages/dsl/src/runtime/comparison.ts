import type { ComparisonOperator } from "../syntax/tree.js";
import { compareText } from "./code-points.js";
import { entriesOf, keysOf, lookUp, readKey } from "./dicts.js";
import type { Evaluation } from "./evaluation.js";
import { iterate } from "./iteration.js";
import { itemAt } from "./lists.js";
import { find } from "./search.js";
import {
  type Dict,
  describe,
  expectString,
  isDict,
  isList,
  isNumeric,
  type List,
  type Value,
} from "./values.js";

export type Comparison = (run: Evaluation, left: Value, right: Value) => boolean;

const STEPS_PER_LIST = 5;
const STEPS_PER_DICT = 8;
const STEPS_PER_ENTRY = 4;

export const COMPARISONS: Record<ComparisonOperator, Comparison> = {
  "==": (run, left, right) => equals(run, left, right),
  "!=": (run, left, right) => !equals(run, left, right),
  "<": (run, left, right) => order(run, left, right) < 0,
  "<=": (run, left, right) => order(run, left, right) <= 0,
  ">": (run, left, right) => order(run, left, right) > 0,
  ">=": (run, left, right) => order(run, left, right) >= 0,
  in: (run, left, right) => contains(run, right, left),
  "not in": (run, left, right) => !contains(run, right, left),
  is: (_run, left, right) => left === right,
  "is not": (_run, left, right) => left !== right,
};

export function equals(run: Evaluation, left: Value, right: Value, depth = 1): boolean {
  if (isNumeric(left) && isNumeric(right)) return Number(left) === Number(right);
  if (isList(left) && isList(right)) {
    return left.length === right.length && firstDifference(run, left, right, depth) === left.length;
  }
  if (isDict(left) && isDict(right)) return dictsEqual(run, left, right, depth);
  if (typeof left === "string" && typeof right === "string" && left.length === right.length)
    run.scan(left.length);
  return left === right;
}

/** Negative, zero or positive, as `left` sorts before, with or after `right`. */
export function order(run: Evaluation, left: Value, right: Value, depth = 1): number {
  if (isNumeric(left) && isNumeric(right)) return Number(left) - Number(right);
  if (typeof left === "string" && typeof right === "string") return compareText(run, left, right);
  if (isList(left) && isList(right)) {
    const index = firstDifference(run, left, right, depth);
    if (index === left.length || index === right.length) return left.length - right.length;
    return order(run, itemAt(run, left, index), itemAt(run, right, index), depth + 1);
  }
  return run.fail("wrong_type", `Cannot order ${describe(left)} and ${describe(right)}`);
}

function contains(run: Evaluation, container: Value, wanted: Value): boolean {
  if (typeof container === "string") {
    return find(run, container, expectString(run, wanted, "What is looked for in a string")) >= 0;
  }
  if (isDict(container)) return lookUp(run, container, wanted) !== undefined;
  if (!isList(container)) run.fail("wrong_type", `Cannot look for a value in ${describe(container)}`);
  for (const item of iterate(run, container)) if (equals(run, item, wanted)) return true;
  return false;
}

function firstDifference(run: Evaluation, left: List, right: List, depth: number): number {
  run.checkDepth(depth);
  run.spend(STEPS_PER_LIST);
  const shared = Math.min(left.length, right.length);
  for (let index = 0; index < shared; index++) {
    if (!equals(run, itemAt(run, left, index), itemAt(run, right, index), depth + 1)) return index;
  }
  return shared;
}

function dictsEqual(run: Evaluation, left: Dict, right: Dict, depth: number): boolean {
  run.checkDepth(depth);
  run.spend(STEPS_PER_DICT);
  const entries = entriesOf(run, left);
  if (entries.length !== keysOf(run, right).length) return false;
  return entries.every(([key, value]) => {
    run.spend(STEPS_PER_ENTRY);
    const other = readKey(run, right, key);
    return other !== undefined && equals(run, value, other, depth + 1);
  });
}
