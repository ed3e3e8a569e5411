import type { CallOptions, GroupSettings } from "./declaration.js";
import type { Option, Options } from "./options.js";

// The options that several kinds of step share. Each kind's own options are in its module.

export const CALL_OPTIONS: Options<keyof CallOptions> = {
  inputMap: {
    form: "map",
    of: { form: "expression" },
    expected: "an object of expressions, each a string",
    description: "An expression for each input.",
  },
  with: { form: "object", description: "A constant or a ${{ template }} for each input." },
  outputSchema: { form: "schema", description: "A JSON Schema that the answer must fit." },
  allowEmpty: { form: "flag", description: "true accepts any empty answer from the model. Default false." },
  retries: { form: "count", description: "Further attempts after a failure. Default 0." },
  retryDelay: { form: "delay", description: "Seconds between attempts. Default 1." },
  timeout: { form: "timeout", description: "Seconds for one attempt, after which it is canceled." },
  estimatedCost: { form: "amount", description: "US dollars a call." },
  cache: { form: "flag", description: "Whether to reuse an earlier run's answer to the same call." },
};

export const EDGE_OPTIONS: Options<"condition" | "transform"> = {
  condition: { form: "condition", description: "An expression, or the name of a registered condition." },
  transform: { form: "transform", description: "The name of a registered transform." },
};

/** The options that every step has, besides `fallback`. */
export const STEP_OPTIONS: Options<"id" | "condition" | "transform" | "saveAs" | "streaming"> = {
  id: { form: "id", description: "The step's name in expressions. Default: the name of what it calls." },
  ...EDGE_OPTIONS,
  saveAs: { form: "template", description: "The name of the step's file in --out, without its extension." },
  streaming: { form: "flag", description: "false turns live tokens off." },
};

export const GROUP_OPTIONS: Options<keyof GroupSettings> = {
  errorPolicy: {
    form: "choice",
    choices: ["fail_fast", "collect_errors"],
    description: "With collect_errors, a member that fails gives None. Default fail_fast.",
  },
  maxConcurrency: { form: "positive", description: "The most members of a group to run at once." },
};

export const REPEATED_STEPS: Option = {
  form: "steps",
  shape: "sequence",
  required: true,
  description: "With foreach or matrix: what to do for each item or combination.",
};

// These lists say which of the call options do something on a kind of step.
export const TOOL_SETTINGS = [
  "inputMap",
  "with",
  "outputSchema",
  "retries",
  "retryDelay",
  "timeout",
] as const;
export const NESTING_SETTINGS = [...TOOL_SETTINGS, "cache"] as const;
export const MODEL_SETTINGS = [...NESTING_SETTINGS, "estimatedCost", "allowEmpty"] as const;
