import { isPlainObject, type OptionRule, rules } from "@replicate-agent/core";
import type { CallOptions, StepOptions } from "./declaration.js";
import { type Action, type Edge, ERROR_POLICIES, OPTIMIZE } from "./graph.js";

type Rules = Readonly<Record<string, OptionRule>>;

const ID = /^[A-Za-z0-9_-][A-Za-z0-9_.-]*$/;

const oneOf = (choices: readonly string[]): OptionRule => [
  `one of ${choices.join(", ")}`,
  (value) => choices.includes(value as string),
];

const nameOr = (what: string, key: string): OptionRule => [
  `a name or ${what}`,
  (value) => typeof value === "string" || (typeof value === "object" && value !== null && key in value),
];

const callback: OptionRule = [
  "a string or a function",
  (value) =>
    typeof value === "string" || typeof (isPlainObject(value) ? value.onResult : value) === "function",
];

const steps: OptionRule = [
  "a list of one or more steps",
  (value) => Array.isArray(value) && value.length > 0,
];

const MAPPING = {
  inputMap: [
    "an object of expressions, each a string",
    (map) => isPlainObject(map) && Object.values(map).every((source) => typeof source === "string"),
  ],
  with: rules.object,
  outputSchema: rules.any,
} satisfies Rules;

const ATTEMPTS = { retries: rules.count, retryDelay: rules.delay, timeout: rules.timeout, cache: rules.flag };

const CALL: Record<keyof CallOptions, OptionRule> = {
  ...MAPPING,
  ...ATTEMPTS,
  estimatedCost: rules.amount,
  allowEmpty: rules.flag,
};

const GROUP = { ...MAPPING, ...ATTEMPTS, errorPolicy: oneOf(ERROR_POLICIES), maxConcurrency: rules.positive };

/** The options that do something on each kind of step, with the key that names the kind. */
export const ACTION_RULES: Record<Action["kind"], Rules> = {
  agent: { agent: nameOr("an agent", "safeName"), ...CALL },
  tool: {
    tool: nameOr("a tool", "declaresInput"),
    ...MAPPING,
    retries: rules.count,
    retryDelay: rules.delay,
    timeout: rules.timeout,
  },
  workflow: { workflow: nameOr("a built workflow", "edges"), ...MAPPING, ...ATTEMPTS },
  route: { route: rules.object, ...CALL },
  value: { value: ["an expression, as a string", rules.text[1]], outputSchema: rules.any },
  approval: { approval: rules.text, choose: rules.text },
  parallel: { parallel: steps, ...GROUP },
  foreach: { foreach: ["an expression, as a string", rules.text[1]], steps, ...GROUP },
  loop: { loop: rules.object, ...MAPPING, ...ATTEMPTS },
};

export const STEP_RULES: Record<Exclude<keyof StepOptions, keyof CallOptions>, OptionRule> = {
  id: [`made of letters, digits, "_", "-" and "."`, (id) => typeof id === "string" && ID.test(id)],
  condition: callback,
  transform: callback,
  fallback: ["an agent, a model or a step", (value) => typeof value === "string" || isPlainObject(value)],
  role: rules.text,
  streaming: rules.flag,
  origin: rules.object,
};

export const ROUTE_RULES: Rules = {
  tags: ["a list of one or more tags", (tags) => rules.texts[1](tags) && (tags as string[]).length > 0],
  optimize: oneOf(OPTIMIZE),
};

export const LOOP_RULES: Rules = { steps, until: callback, maxIterations: rules.positive, best: rules.text };

export const EDGE_RULES: Record<keyof Edge, OptionRule> = {
  from: rules.text,
  to: rules.text,
  condition: callback,
  transform: callback,
  origin: rules.object,
};
