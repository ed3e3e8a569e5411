import { MAX_SECONDS, OUTPUT_TYPES } from "@replicate-agent/core";
import * as z from "zod";
import { CALL_OPTIONS, EDGE_OPTIONS, STEP_OPTIONS } from "../common-options.js";
import { FALLBACK_KINDS } from "../declaration.js";
import { optionsOfKinds } from "../kind.js";
import type { Options, OptionType, ScalarForm } from "../options.js";
import { camelCase, ruleOf, snakeCase } from "../options.js";

// The descriptions are what editors show, through the JSON Schema that is generated from this file.

const amount = z.number().min(0);
const values = z.record(z.string(), z.unknown());
const names = z.array(z.string());
/** YAML reads `true` and `3` as values, but they are expressions too. */
const expression = z.union([z.string(), z.number(), z.boolean()]).transform(String);

const option = <T extends z.ZodType>(schema: T, description: string) =>
  schema.optional().describe(description);

const SCALARS: Record<ScalarForm, z.ZodType> = {
  text: z.string(),
  flag: z.boolean(),
  count: z.int().min(0),
  positive: z.int().min(1),
  amount,
  delay: amount.max(MAX_SECONDS),
  timeout: z.number().positive().max(MAX_SECONDS),
  object: values,
  schema: values,
  constant: z.unknown(),
  id: z.string(),
  expression,
  template: z.string(),
  condition: expression,
  transform: z.string(),
  agent: z.string(),
  tool: z.string(),
  workflow: z.string(),
};

function formatOf(type: OptionType): z.ZodType {
  switch (type.form) {
    case "choice":
      return z.enum(type.choices);
    case "steps":
      return steps;
    case "list":
      return z.array(formatOf(type.of)).min(1);
    case "map":
      return z.record(z.string(), formatOf(type.of));
    case "fields":
      return z.strictObject(shapeOf(type.fields)).transform(camelKeys);
    case "either":
      return z.union(type.of.map(formatOf), { error: `must be ${ruleOf(type)[0]}.` });
    default:
      return SCALARS[type.form];
  }
}

/** The YAML keys for these options. A step's own keys are all optional, since its kind is not known yet. */
function shapeOf(options: Options, keepsRequired: boolean = true): Record<string, z.ZodType> {
  const entries = Object.entries(options).map(([key, given]) => {
    const format = given.required && keepsRequired ? formatOf(given) : formatOf(given).optional();
    return [snakeCase(key), given.description ? format.describe(given.description) : format];
  });
  return Object.fromEntries(entries);
}

/** Turns YAML's snake_case into TypeScript's camelCase, at the top level only, since deeper keys are the user's own. */
export function camelKeys<T extends object = object>(fields: object): T {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [camelCase(key), value])) as T;
}

/** A step as it is written, before its kind is known. */
export type StepFields = { readonly [key: string]: unknown };

const steps: z.ZodType<StepFields[]> = z.lazy(() => z.array(step).min(1));

const step = z.strictObject({
  ...shapeOf({ ...STEP_OPTIONS, ...optionsOfKinds(), ...CALL_OPTIONS }, false),
  fallback: option(
    z.union([
      z.string(),
      formatOf({ form: "fields", fields: { ...optionsOfKinds(FALLBACK_KINDS), ...CALL_OPTIONS } }),
    ]),
    "An agent, a model or a step to try if this one fails.",
  ),
});

const { timeout, estimatedCost, outputSchema, allowEmpty } = CALL_OPTIONS;

const access = option(
  z.strictObject({ network: names.optional(), read: names.optional(), write: names.optional() }),
  "The hosts and folders to which the tools that it calls are narrowed.",
);

const header = {
  name: z.string(),
  description: z.string().optional(),
  input_schema: option(values, "A JSON Schema for the run's input. Default: inferred."),
  output: option(expression, "An expression for the run's value."),
  access,
};

const price = z.strictObject({
  per_output: amount.optional(),
  per_second: amount.optional(),
  per_output_second: amount.optional(),
  per_million_input_tokens: amount.optional(),
  per_million_output_tokens: amount.optional(),
});

const agent = z.strictObject({
  id: z.string(),
  model: option(
    z.string(),
    "provider:model, or on Replicate owner/name, owner/name:version or deployments/owner/name.",
  ),
  provider: option(z.string(), "Default: replicate."),
  description: z.string().optional(),
  tags: option(names, "What route and objective pick by."),
  ...shapeOf({ streaming: STEP_OPTIONS.streaming, estimatedCost, timeout, outputSchema, allowEmpty }),
  avg_latency_ms: option(amount, "How long a call usually takes."),
  price: option(price, "US dollars, applied to the usage that is reported."),
  input_schema: option(values, "A JSON Schema for what the agent is given."),
  defaults: option(values, "Inputs that are sent unless a step sets them."),
  system_prompt: z.string().optional(),
  output_type: option(z.enum(OUTPUT_TYPES), "What the model gives, for offline placeholders and the check."),
  objective: option(z.string(), "A tag by which the router picks a model, in place of model."),
  tools: option(names, "The tools that the model may call."),
  skills: option(names, "Folders under skills/ that the model may load."),
  mcp_servers: option(names, "The MCP servers whose tools the model may call."),
  max_iterations: option(z.int().min(1), "The most model turns when it calls tools. Default 10."),
  access,
});

const provider = z.looseObject({
  type: z.string().describe("Such as openai-compatible. The other keys are those of that type."),
});

const providers = z.record(z.string(), provider).optional();

const prices = option(
  z.record(z.string(), price.extend({ estimated_cost: option(amount, "For one call.") })),
  "US dollars for each model, however steps and agents name it.",
);

const texts = z.record(z.string(), z.string());

const mcpServer = z.strictObject({
  command: option(z.string(), "A program that speaks MCP on stdio. It starts in this file's folder."),
  args: names.optional(),
  env: option(texts, "All that the program sees, besides PATH. ${NAME} is read from the environment."),
  url: option(z.string(), "A Streamable HTTP endpoint, in place of command."),
  headers: option(texts, "Sent to url. ${NAME} is read from the environment."),
});

/** Registered agents and sequential workflows. */
export const catalogFile = z.strictObject({
  $schema: z.string().optional(),
  providers,
  prices,
  mcp_servers: option(z.record(z.string(), mcpServer), "MCP servers whose tools agents may call."),
  agents: z.array(agent).optional(),
  workflows: z.array(z.strictObject({ ...header, steps })).optional(),
});

const node = step.extend({
  id: z.string(),
  model: option(z.string(), "A Replicate model, or provider:model."),
  role: option(z.string(), "A label."),
});

/** One DAG, whose agents belong to it alone. */
export const dagFile = z.strictObject({
  $schema: z.string().optional(),
  ...header,
  prices,
  agents: z.array(node).min(1),
  edges: z.array(z.strictObject({ from: z.string(), to: z.string(), ...shapeOf(EDGE_OPTIONS) })).optional(),
});

export type CatalogFile = z.output<typeof catalogFile>;
export type DagFile = z.output<typeof dagFile>;
