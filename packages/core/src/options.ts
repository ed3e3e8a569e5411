import { DefinitionError } from "./errors.js";
import { isPlainObject } from "./json.js";
import { didYouMean } from "./suggest.js";
import { setOwn } from "./walk.js";

/** What an option must be, in words that follow "must be", and the test for it. */
export type OptionRule = readonly [expected: string, test: (value: unknown) => boolean];

const isAmount = (value: unknown): value is number => Number.isFinite(value) && (value as number) >= 0;

/** Node's timers overflow a little past 24 days. */
export const MAX_SECONDS: number = 2_000_000;

export const rules = {
  any: ["anything", () => true],
  text: ["a string", (value) => typeof value === "string"],
  texts: [
    "a list of strings",
    (list) => Array.isArray(list) && list.every((item) => typeof item === "string"),
  ],
  flag: ["true or false", (value) => typeof value === "boolean"],
  amount: ["a number, 0 or more", isAmount],
  count: ["a whole number, 0 or more", (value) => isAmount(value) && Number.isInteger(value)],
  positive: ["a whole number, 1 or more", (value) => Number.isInteger(value) && (value as number) >= 1],
  delay: [`0 to ${MAX_SECONDS} seconds`, (value) => isAmount(value) && value <= MAX_SECONDS],
  timeout: [
    `more than 0 and at most ${MAX_SECONDS} seconds`,
    (value) => isAmount(value) && value > 0 && value <= MAX_SECONDS,
  ],
  object: ["an object", isPlainObject],
  function: ["a function", (value) => typeof value === "function"],
} as const satisfies Record<string, OptionRule>;

/** Refuses unknown and ill-typed options, which JavaScript callers can pass. `undefined` means unset. */
export function assertOptions(
  label: string,
  options: object,
  known: Readonly<Record<string, OptionRule>>,
): void {
  if (!isPlainObject(options)) {
    throw new DefinitionError(`${label}: options must be an object.`, { code: "invalid_option" });
  }
  for (const [key, value] of Object.entries(options)) {
    const rule = Object.hasOwn(known, key) ? known[key] : undefined;
    if (!rule) {
      const suggestion = didYouMean(key, Object.keys(known));
      throw new DefinitionError(`${label}: unknown option "${key}".${suggestion}`, { code: "unknown_key" });
    }
    const [expected, isValid] = rule;
    if (value !== undefined && !isValid(value)) {
      throw new DefinitionError(`${label}: ${key} must be ${expected}.`, { code: "invalid_option" });
    }
  }
}

/** A copy without the keys whose value is `undefined`. */
export function compact<T extends object>(object: T): T {
  const copy = {};
  for (const key of Object.keys(object) as (keyof T & string)[]) {
    if (object[key] !== undefined) setOwn(copy, key, object[key]);
  }
  return copy as T;
}
