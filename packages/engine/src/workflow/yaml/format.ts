import { MAX_SECONDS, OUTPUT_TYPES } from "@replicate-agent/core";
import * as z from "zod";
import { ERROR_POLICIES, OPTIMIZE } from "../graph.js";

// The descriptions are what editors show, through the JSON Schema that is generated from this file.

const amount = z.number().min(0);
const values = z.record(z.string(), z.unknown());
const names = z.array(z.string());
/** YAML reads `true` and `3` as values, but they are expressions too. */
const expression = z.union([z.string(), z.number(), z.boolean()]).transform(String);

const option = <T extends z.ZodType>(schema: T, description: string) =>
  schema.optional().describe(description);

const timeout = option(
  z.number().positive().max(MAX_SECONDS),
  "Seconds for one attempt, after which it is canceled.",
);
const estimated_cost = option(amount, "US dollars a call.");
const output_schema = option(values, "A JSON Schema that the answer must fit.");
const allow_empty = option(z.boolean(), "true accepts any empty answer from the model. Default false.");
const streaming = option(z.boolean(), "false turns live tokens off.");

const call = {
  agent: option(z.string(), "Calls a registered agent, or a model such as owner/name."),
  tool: option(z.string(), "Calls a registered tool."),
  workflow: option(z.string(), "Runs another workflow."),
  route: option(
    z.strictObject({ tags: names.min(1), optimize: z.enum(OPTIMIZE).optional() }),
    "Calls the agent that the router picks among those with all these tags.",
  ),
  value: option(expression, "Computes a value, for free."),
  input_map: option(z.record(z.string(), expression), "An expression for each input."),
  with: option(values, "A constant or a ${{ template }} for each input."),
  output_schema,
  allow_empty,
  retries: option(z.int().min(0), "Further attempts after a failure. Default 0."),
  retry_delay: option(amount.max(MAX_SECONDS), "Seconds between attempts. Default 1."),
  timeout,
  estimated_cost,
  cache: option(z.boolean(), "Whether to reuse an earlier run's answer to the same call."),
};

const passage = {
  condition: option(expression, "An expression, or the name of a registered condition."),
  transform: option(z.string(), "The name of a registered transform."),
};

/** A step as it is written, before its kind is known. */
export type StepFields = { readonly [key: string]: unknown };

const steps: z.ZodType<StepFields[]> = z.lazy(() => z.array(step).min(1));

const step = z.strictObject({
  id: option(z.string(), "The step's name in expressions. Default: its target's."),
  ...call,
  ...passage,
  fallback: option(
    z.union([z.string(), z.strictObject(call)]),
    "An agent, a model or a step to try if this one fails.",
  ),
  streaming,
  approval: option(z.string(), "Waits for a person, who is shown this message."),
  choose: option(expression, "With approval: a list from which the person picks."),
  parallel: option(steps, "Runs these steps at once."),
  foreach: option(expression, "Runs the steps beside it for each item of this list."),
  steps: option(steps, "With foreach: what to do with each item."),
  error_policy: option(
    z.enum(ERROR_POLICIES),
    "With collect_errors, a member that fails gives None. Default fail_fast.",
  ),
  max_concurrency: option(z.int().min(1), "The most members of a group to run at once."),
  loop: option(
    z.strictObject({
      steps,
      until: option(expression, "Ends the loop. Tested after each round."),
      max_iterations: option(z.int().min(1), "The most rounds. Default 3."),
      best: option(expression, "Scores a round. Later steps see the highest."),
    }),
    "Repeats steps.",
  ),
});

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

const agent = z.strictObject({
  id: z.string(),
  model: option(z.string(), "On Replicate: owner/name, owner/name:version or deployments/owner/name."),
  provider: option(z.string(), "Default: replicate."),
  description: z.string().optional(),
  tags: option(names, "What route and objective pick by."),
  streaming,
  estimated_cost,
  avg_latency_ms: option(amount, "How long a call usually takes."),
  price: option(
    z.strictObject({
      per_output: amount.optional(),
      per_second: amount.optional(),
      per_output_second: amount.optional(),
      per_million_input_tokens: amount.optional(),
      per_million_output_tokens: amount.optional(),
    }),
    "US dollars, applied to the usage that is reported.",
  ),
  timeout,
  input_schema: option(values, "A JSON Schema for what the agent is given."),
  defaults: option(values, "Inputs that are sent unless a step sets them."),
  system_prompt: z.string().optional(),
  output_type: option(z.enum(OUTPUT_TYPES), "What the model gives, for offline placeholders and the check."),
  output_schema,
  allow_empty,
  objective: option(z.string(), "A tag by which the router picks a model, in place of model."),
  tools: option(names, "The tools that the model may call."),
  skills: option(names, "Folders under skills/ that the model may load."),
  mcp_servers: option(names, "The MCP servers whose tools the model may call."),
  max_iterations: option(z.int().min(1), "The most model turns when it calls tools. Default 10."),
  access,
});

const provider = z.strictObject({
  type: z.enum(["openai-compatible"]),
  base_url: z.string().describe("Such as http://127.0.0.1:11434/v1."),
  api_key_env: option(z.string(), "The environment variable that holds the key."),
  probe: option(z.boolean(), "false skips asking the server for its models before a run."),
});

const providers = z.record(z.string(), provider).optional();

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
  mcp_servers: option(z.record(z.string(), mcpServer), "MCP servers whose tools agents may call."),
  agents: z.array(agent).optional(),
  workflows: z.array(z.strictObject({ ...header, steps })).optional(),
});

const node = step.extend({
  id: z.string(),
  model: option(z.string(), "A Replicate model."),
  role: option(z.string(), "A label."),
});

/** One DAG, whose agents belong to it alone. */
export const dagFile = z.strictObject({
  $schema: z.string().optional(),
  ...header,
  agents: z.array(node).min(1),
  edges: z.array(z.strictObject({ from: z.string(), to: z.string(), ...passage })).optional(),
});

export type CatalogFile = z.output<typeof catalogFile>;
export type DagFile = z.output<typeof dagFile>;
