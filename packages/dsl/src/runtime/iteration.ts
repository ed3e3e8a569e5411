import { keysOf } from "./dicts.js";
import type { Evaluation } from "./evaluation.js";
import { itemAt } from "./lists.js";
import { describe, isDict, isList, type Value } from "./values.js";

/** Yields the items of a list, the characters of a string or the keys of a dict, counting the work as it goes. */
export function* iterate(run: Evaluation, value: Value): Iterable<Value> {
  const { position } = run;
  if (isList(value)) {
    for (let index = 0; index < value.length; index++) {
      run.position = position;
      run.spend(1);
      yield itemAt(run, value, index);
    }
  } else if (typeof value === "string") {
    for (const character of value) {
      run.spend(1);
      yield character;
    }
  } else if (isDict(value)) {
    yield* keysOf(run, value);
  } else {
    run.fail("wrong_type", `Expected a list, a string or a dict to loop over, not ${describe(value)}`);
  }
}
