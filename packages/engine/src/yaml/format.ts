import { MAX_SECONDS, OUTPUT_TYPES } from "@replicate-agent/core";
import * as z from "zod";

const amount = z.number().min(0);
const timeout = z.number().positive().max(MAX_SECONDS);
const values = z.record(z.string(), z.unknown());
/** YAML reads `true` and `3` as values, but they are expressions too. */
const expression = z.union([z.string(), z.number(), z.boolean()]).transform(String);

const call = {
  input_map: z.record(z.string(), expression).optional(),
  with: values.optional(),
  output_schema: values.optional(),
  retries: z.int().min(0).optional(),
  retry_delay: amount.max(MAX_SECONDS).optional(),
  timeout: timeout.optional(),
  estimated_cost: amount.optional(),
  cache: z.boolean().optional(),
};

const passage = { condition: expression.optional(), transform: z.string().optional() };

const stepOptions = {
  ...call,
  ...passage,
  fallback: z.union([z.string(), z.strictObject({ agent: z.string(), ...call })]).optional(),
  streaming: z.boolean().optional(),
};

const header = {
  name: z.string(),
  description: z.string().optional(),
  input_schema: values.optional(),
  output: expression.optional(),
};

const agent = z.strictObject({
  id: z.string(),
  model: z.string().optional(),
  provider: z.string().optional(),
  description: z.string().optional(),
  tags: z.array(z.string()).optional(),
  streaming: z.boolean().optional(),
  estimated_cost: amount.optional(),
  avg_latency_ms: amount.optional(),
  price: z
    .strictObject({
      per_output: amount.optional(),
      per_second: amount.optional(),
      per_million_input_tokens: amount.optional(),
      per_million_output_tokens: amount.optional(),
    })
    .optional(),
  timeout: timeout.optional(),
  input_schema: values.optional(),
  defaults: values.optional(),
  system_prompt: z.string().optional(),
  output_type: z.enum(OUTPUT_TYPES).optional(),
  output_schema: values.optional(),
});

const step = z.strictObject({ id: z.string().optional(), agent: z.string(), ...stepOptions });

/** Registered agents and sequential workflows. */
export const catalogFile = z.strictObject({
  agents: z.array(agent).optional(),
  workflows: z.array(z.strictObject({ ...header, steps: z.array(step).min(1) })).optional(),
});

const node = z.strictObject({
  id: z.string(),
  model: z.string().optional(),
  agent: z.string().optional(),
  role: z.string().optional(),
  ...stepOptions,
});

/** One DAG, whose agents belong to it alone. */
export const dagFile = z.strictObject({
  ...header,
  agents: z.array(node).min(1),
  edges: z.array(z.strictObject({ from: z.string(), to: z.string(), ...passage })).optional(),
});

export type CatalogFile = z.output<typeof catalogFile>;
export type DagFile = z.output<typeof dagFile>;
