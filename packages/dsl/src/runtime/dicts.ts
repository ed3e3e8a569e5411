import type { Evaluation } from "./evaluation.js";
import { checkedValue, type Dict, describe, expectString, type Value } from "./values.js";

/** Listing or adding a key takes several times as long as visiting a list item. */
const STEPS_PER_KEY = 4;
/** Building a dict, or remembering its order, is slow however few keys it has. */
const STEPS_PER_DICT = 16;
/** V8 hashes a longer string by its length alone, so such keys collide and take quadratic time. */
const MAX_HASHED_LENGTH = 16_383;

/** The value under an own, enumerable key. A key that holds `undefined` is missing, as it is in JSON. */
export function readKey(run: Evaluation, dict: object, key: string): Value | undefined {
  const property = Object.getOwnPropertyDescriptor(dict, key);
  return isPresent(property) ? checkedValue(run, property) : undefined;
}

/** Like `readKey`, for a computed key. No dict has a number or None as a key, so such a key is reported as missing. */
export function lookUp(run: Evaluation, dict: Dict, key: Value): Value | undefined {
  if (typeof key === "object" && key !== null) run.fail("wrong_type", `A key cannot be ${describe(key)}`);
  if (typeof key !== "string") return undefined;
  payForHashing(run, key);
  return readKey(run, dict, key);
}

export function keysOf(run: Evaluation, dict: Dict): string[] {
  const keys = run.keyOrders.get(dict) ?? Object.keys(dict);
  run.spend(keys.length * STEPS_PER_KEY);
  return keys.filter((key) => isPresent(Object.getOwnPropertyDescriptor(dict, key)));
}

export function entriesOf(run: Evaluation, dict: Dict): [string, Value][] {
  return keysOf(run, dict).map((key) => [key, checkedValue(run, Object.getOwnPropertyDescriptor(dict, key))]);
}

export function buildDict(run: Evaluation, pairs: Iterable<readonly [Value, Value]>): Dict {
  const entries = new Map<string, Value>();
  let mayBeReordered = false;
  run.spend(STEPS_PER_DICT);
  for (const [candidate, value] of pairs) {
    const key = expectString(run, candidate, "A dict key");
    run.spend(2 * STEPS_PER_KEY);
    payForHashing(run, key);
    entries.set(key, value);
    mayBeReordered ||= /^\d/.test(key);
  }
  // fromEntries defines properties instead of assigning them, so "__proto__" is a key like any other.
  const dict = Object.fromEntries(entries);
  if (mayBeReordered) {
    // JavaScript lists keys such as "2" first, where Python keeps the order of insertion.
    run.spend(STEPS_PER_DICT);
    run.keyOrders.set(dict, [...entries.keys()]);
  }
  return dict;
}

function payForHashing(run: Evaluation, key: string): void {
  if (key.length > MAX_HASHED_LENGTH) run.spend(key.length * 2);
  else run.scan(key.length);
}

function isPresent(property: PropertyDescriptor | undefined): boolean {
  return property?.enumerable === true && (property.value !== undefined || property.get !== undefined);
}
