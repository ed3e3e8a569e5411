import type { OptionRule } from "@replicate-agent/core";
import { isPlainObject, rules } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import type { Graph } from "./graph.js";

// The one schema of a step's options. Steps written in code are checked against it directly, and `yaml/format.ts`
// turns it into the format of a YAML file and the JSON Schema that editors use.

export type ScalarForm = keyof typeof SCALAR_RULES;

export type OptionType =
  | { readonly form: ScalarForm }
  | { readonly form: "choice"; readonly choices: readonly string[] }
  /** A list of steps, which becomes a chain if it is a `sequence`, and otherwise a graph with no edges. */
  | { readonly form: "steps"; readonly shape: Graph["shape"] }
  /** A list has at least one item. `expected` says what is wanted, in words that follow "must be". */
  | { readonly form: "list"; readonly of: OptionType; readonly expected: string }
  /** An object whose keys are the user's own. */
  | { readonly form: "map"; readonly of: OptionType; readonly expected: string }
  | { readonly form: "fields"; readonly fields: Options }
  | { readonly form: "either"; readonly of: readonly [OptionType, OptionType] };

/** Editors show the description. */
export type Option = OptionType & { readonly description?: string; readonly required?: boolean };

/** Options by their names in code, which are in camelCase. */
export type Options<Key extends PropertyKey = string> = Readonly<Record<Key, Option>>;

/** The keys and indexes that lead to a part of a declaration, as YAML spells them. */
export type OptionPath = readonly (string | number)[];

const ID = /^[A-Za-z0-9_-][A-Za-z0-9_.-]*$/;

const nameOr = (what: string, key: string): OptionRule => [
  `a name or ${what}`,
  (value) => isText(value) || (typeof value === "object" && value !== null && key in value),
];

const callback: OptionRule = [
  "a string or a function",
  (value) => isText(value) || typeof (isPlainObject(value) ? value.onResult : value) === "function",
];

const SCALAR_RULES = {
  text: rules.text,
  flag: rules.flag,
  count: rules.count,
  positive: rules.positive,
  amount: rules.amount,
  delay: rules.delay,
  timeout: rules.timeout,
  object: rules.object,
  schema: rules.any,
  constant: rules.any,
  id: [`made of letters, digits, "_", "-" and "."`, (id) => isText(id) && ID.test(id)],
  expression: ["an expression, as a string", isText],
  template: rules.text,
  condition: callback,
  transform: callback,
  agent: nameOr("an agent", "safeName"),
  tool: nameOr("a tool", "declaresInput"),
  workflow: nameOr("a built workflow", "edges"),
} satisfies Record<string, OptionRule>;

/** The rule for the outer shape of a value. The fields inside it have rules of their own. */
export function ruleOf(type: OptionType): OptionRule {
  switch (type.form) {
    case "choice":
      return [`one of ${type.choices.join(", ")}`, (value) => type.choices.includes(value as string)];
    case "steps":
      return ["a list of one or more steps", (value) => Array.isArray(value) && value.length > 0];
    case "list":
      return [
        type.expected,
        (value) => Array.isArray(value) && value.length > 0 && value.every(ruleOf(type.of)[1]),
      ];
    case "map":
      return [
        type.expected,
        (value) => isPlainObject(value) && Object.values(value).every(ruleOf(type.of)[1]),
      ];
    case "fields":
      return rules.object;
    case "either": {
      const [[first, isFirst], [second, isSecond]] = [ruleOf(type.of[0]), ruleOf(type.of[1])];
      return [`${first}, or ${second}`, (value) => isFirst(value) || isSecond(value)];
    }
    default:
      return SCALAR_RULES[type.form];
  }
}

export function rulesOf(options: Options): Record<string, OptionRule> {
  return Object.fromEntries(Object.entries(options).map(([key, option]) => [key, ruleOf(option)]));
}

/**
 * Copies a value of the given type, and lets `visit` replace each part of it, from the outside in. A part that does
 * not have the shape that its type says is left as it is, for the rules to refuse.
 */
export function mapOption(
  type: OptionType,
  value: unknown,
  visit: (type: OptionType, value: unknown, path: OptionPath) => unknown,
  path: OptionPath = [],
): unknown {
  if (value === undefined) return value;
  if (type.form === "either") {
    const [first, second] = type.of;
    return mapOption(ruleOf(first)[1](value) ? first : second, value, visit, path);
  }

  const own = visit(type, value, path);
  if (type.form === "list" && Array.isArray(own))
    return own.map((item, index) => mapOption(type.of, item, visit, [...path, index]));
  if ((type.form !== "map" && type.form !== "fields") || !isPlainObject(own)) return own;

  const entries = Object.entries(own).map(([key, item]) => {
    if (type.form === "map") return [key, mapOption(type.of, item, visit, [...path, key])];
    const field = Object.hasOwn(type.fields, key) ? type.fields[key] : undefined;
    return [key, field ? mapOption(field, item, visit, [...path, snakeCase(key)]) : item];
  });
  return Object.fromEntries(entries);
}

export function snakeCase(name: string): string {
  return name.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

export function camelCase(name: string): string {
  return name.replaceAll(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}
