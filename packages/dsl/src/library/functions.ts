import { ARITHMETIC, exactInteger } from "../runtime/arithmetic.js";
import { lengthOf } from "../runtime/code-points.js";
import { order } from "../runtime/comparison.js";
import { keysOf } from "../runtime/dicts.js";
import type { Evaluation } from "../runtime/evaluation.js";
import { buildList, collect } from "../runtime/lists.js";
import { toText } from "../runtime/printing.js";
import { isTruthy } from "../runtime/truth.js";
import { describe, expectInteger, expectNumber, isDict, isList, type Value } from "../runtime/values.js";
import type { Arguments, Builtin, IterableBuiltin } from "./builtin.js";
import { round, toFloat, toInt } from "./numbers.js";

export const FUNCTIONS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries<Builtin>({
    len: { usage: "len(x)", arity: [1, 1], call: len },
    min: minOrMax("min", -1),
    max: minOrMax("max", 1),
    sum: { usage: "sum(items, start=0)", arity: [1, 2], keywords: { start: 1 }, consume: sum },
    abs: {
      usage: "abs(x)",
      arity: [1, 1],
      call: (run, [x = null]) => Math.abs(expectNumber(run, x, "The argument of abs()")),
    },
    round: {
      usage: "round(x, ndigits=None)",
      arity: [1, 2],
      keywords: { ndigits: 1 },
      call: (run, [x = null, digits = null]) => round(run, x, digits),
    },
    any: { usage: "any(items)", arity: [1, 1], consume: (run, items) => includesTruth(run, items, true) },
    all: { usage: "all(items)", arity: [1, 1], consume: (run, items) => !includesTruth(run, items, false) },
    sorted: {
      usage: "sorted(items, reverse=False)",
      arity: [1, 1],
      keywords: { reverse: 1 },
      consume: sorted,
    },
    range: { usage: "range(stop) or range(start, stop, step)", arity: [1, 3], call: range },
    str: { usage: "str(x)", arity: [0, 1], call: (run, [x = ""]) => toText(run, x) },
    int: { usage: "int(x)", arity: [0, 1], call: (run, [x = 0]) => toInt(run, x) },
    float: { usage: "float(x)", arity: [0, 1], call: (run, [x = 0]) => toFloat(run, x) },
    bool: { usage: "bool(x)", arity: [0, 1], call: (run, [x = false]) => isTruthy(run, x) },
  }),
);

function len(run: Evaluation, [value = null]: Arguments): number {
  if (typeof value === "string") return lengthOf(run, value);
  if (isList(value)) return value.length;
  if (isDict(value)) return keysOf(run, value).length;
  return run.fail("wrong_type", `len() needs a string, a list or a dict, not ${describe(value)}`);
}

function minOrMax(name: string, direction: 1 | -1): IterableBuiltin {
  return {
    usage: `${name}(a, b, …) or ${name}(items, default=…)`,
    arity: [1, 1],
    keywords: { default: 1 },
    isVariadic: true,
    consume(run, items, [, fallback]) {
      let best: Value | undefined;
      for (const item of items) if (best === undefined || direction * order(run, item, best) > 0) best = item;
      if (best !== undefined) return best;
      return fallback !== undefined
        ? fallback
        : run.fail("wrong_value", `${name}() got no items and no default=`);
    },
  };
}

function sum(run: Evaluation, items: Iterable<Value>, [, start = 0]: Arguments): Value {
  if (typeof start === "string") run.fail("wrong_type", 'sum() cannot add strings; write "".join(items)');
  let total: Value = start;
  for (const item of items) total = ARITHMETIC["+"](run, total, item);
  return total;
}

function includesTruth(run: Evaluation, items: Iterable<Value>, truth: boolean): boolean {
  for (const item of items) if (isTruthy(run, item) === truth) return true;
  return false;
}

function sorted(run: Evaluation, items: Iterable<Value>, [, reverse = false]: Arguments): Value {
  const direction = expectInteger(run, reverse, "reverse") ? -1 : 1;
  return collect(run, items).sort((left, right) => {
    run.spend(1);
    return direction * order(run, left, right);
  });
}

function range(run: Evaluation, args: Arguments): Value {
  const bounds = args.map((bound = null) => expectInteger(run, bound, "An argument of range()"));
  const [start = 0, stop = 0, step = 1] = bounds.length === 1 ? [0, ...bounds] : bounds;
  if (step === 0) run.fail("wrong_value", "The step of range() cannot be zero");
  const length = Math.max(0, Math.ceil(exactInteger(run, stop - start) / step));
  return buildList(run, length, (index) => start + index * step + 0);
}
