import { equals } from "../runtime/comparison.js";
import { entriesOf, keysOf, lookUp } from "../runtime/dicts.js";
import type { Evaluation } from "../runtime/evaluation.js";
import { collect, itemsOf } from "../runtime/lists.js";
import { joinText } from "../runtime/printing.js";
import { type Dict, describe, expectString, isDict, isList, type Value } from "../runtime/values.js";
import type { Arguments, Builtin, Signature, ValueBuiltin } from "./builtin.js";
import { countText, endsWith, payForCaseChange, replace, split, startsWith, strip } from "./strings.js";

type Method<Receiver> = (run: Evaluation, receiver: Receiver, args: Arguments) => Value;

export const METHODS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries<Builtin>({
    lower: onString({ usage: "lower()", arity: [0, 0] }, (run, text) =>
      payForCaseChange(run, text.toLowerCase()),
    ),
    upper: onString({ usage: "upper()", arity: [0, 0] }, (run, text) =>
      payForCaseChange(run, text.toUpperCase()),
    ),
    strip: onString({ usage: "strip(chars)", arity: [0, 1] }, strip),
    startswith: onString({ usage: "startswith(prefix)", arity: [1, 1] }, startsWith),
    endswith: onString({ usage: "endswith(suffix)", arity: [1, 1] }, endsWith),
    split: onString(
      { usage: "split(sep=None, maxsplit=-1)", arity: [0, 2], keywords: { sep: 0, maxsplit: 1 } },
      split,
    ),
    join: { usage: "separator.join(items)", arity: [1, 1], consume: join },
    replace: onString({ usage: "replace(old, new, count)", arity: [2, 3] }, replace),
    count: { usage: "count(x)", arity: [1, 1], call: count },
    get: onDict({ usage: "get(key, default)", arity: [1, 2] }, get),
    keys: onDict({ usage: "keys()", arity: [0, 0] }, keysOf),
    values: onDict({ usage: "values()", arity: [0, 0] }, (run, dict) =>
      entriesOf(run, dict).map(([, value]) => value),
    ),
    items: onDict({ usage: "items()", arity: [0, 0] }, entriesOf),
  }),
);

function onString(signature: Signature, method: Method<string>): ValueBuiltin {
  return {
    ...signature,
    call: (run, args, receiver) =>
      typeof receiver === "string"
        ? method(run, receiver, args)
        : failReceiver(run, signature.usage, "a string", receiver),
  };
}

function onDict(signature: Signature, method: Method<Dict>): ValueBuiltin {
  return {
    ...signature,
    call: (run, args, receiver) =>
      isDict(receiver) ? method(run, receiver, args) : failReceiver(run, signature.usage, "a dict", receiver),
  };
}

function join(run: Evaluation, items: Iterable<Value>, _args: Arguments, separator: Value): string {
  if (typeof separator !== "string") return failReceiver(run, '", ".join(items)', "a string", separator);
  const pieces = collect(run, items).map((item) => expectString(run, item, "Each item of join()"));
  return joinText(run, pieces, separator);
}

function count(run: Evaluation, [wanted = null]: Arguments, receiver: Value): number {
  if (typeof receiver === "string") return countText(run, receiver, wanted);
  if (!isList(receiver)) return failReceiver(run, "count(x)", "a string or a list", receiver);
  return itemsOf(run, receiver).filter((item) => equals(run, item, wanted)).length;
}

function get(run: Evaluation, dict: Dict, [key = null, fallback = null]: Arguments): Value {
  const value = lookUp(run, dict, key);
  return value === undefined ? fallback : value;
}

function failReceiver(run: Evaluation, usage: string, wanted: string, receiver: Value): never {
  return run.fail("wrong_type", `${usage} is a method of ${wanted}, not of ${describe(receiver)}`);
}
