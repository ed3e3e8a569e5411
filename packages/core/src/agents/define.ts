import { DefinitionError } from "../errors.js";
import { assertName, moduleOf } from "../names.js";
import { assertOptions, compact, type OptionRule, rules } from "../options.js";
import {
  type AgentMetadata,
  type Handler,
  OUTPUT_TYPES,
  type OutputType,
  type PayloadBuilder,
  type Untyped,
} from "./metadata.js";
import { type AgentRegistry, defaultAgentRegistry } from "./registry.js";
import { isTypedSchema, type Schema, toJsonSchema } from "./schema.js";

type Derived = "safeName" | "module" | "inputParser" | "buildPayload";
type Widened = "inputSchema" | "outputSchema" | "handler";

export interface AgentDefinition<Input = Untyped> extends Partial<Omit<AgentMetadata, Derived | Widened>> {
  /** Defaults to the name of the payload builder or handler. */
  readonly name?: string;
  readonly inputSchema?: Schema<Input>;
  readonly outputSchema?: Schema;
  readonly handler?: Handler<Input>;
}

export interface AgentOptions<Input = Untyped> extends AgentDefinition<Input> {
  readonly registry?: AgentRegistry;
}

const OPTIONS: Record<keyof AgentDefinition, OptionRule> = {
  name: rules.text,
  model: rules.text,
  provider: rules.text,
  description: rules.text,
  tags: ["a list of strings", (tags) => Array.isArray(tags) && tags.every((tag) => typeof tag === "string")],
  supportsStreaming: rules.flag,
  estimatedCost: rules.amount,
  avgLatencyMs: rules.amount,
  price: rules.object,
  timeout: rules.timeout,
  inputSchema: rules.any,
  defaults: rules.object,
  systemPrompt: rules.text,
  outputType: [`one of ${OUTPUT_TYPES.join(", ")}`, (type) => OUTPUT_TYPES.includes(type as OutputType)],
  outputSchema: rules.any,
  handler: rules.function,
  origin: rules.object,
};

const PRICE_OPTIONS = {
  perOutput: rules.amount,
  perSecond: rules.amount,
  perMillionInputTokens: rules.amount,
  perMillionOutputTokens: rules.amount,
};

const MODEL_ONLY = ["model", "provider", "systemPrompt", "price", "timeout"] as const;

/** Checks a definition and fills in its defaults, without registering it. */
export function defineAgent<Input = Untyped>(
  definition: AgentDefinition<Input>,
  buildPayload?: PayloadBuilder<Input>,
): AgentMetadata {
  const { name: givenName, inputSchema, outputSchema, ...fields } = definition;
  const { handler } = fields;
  // An inline `handler: () => ...` is named after its key, which says nothing.
  const name = givenName ?? (buildPayload?.name || (handler?.name === "handler" ? "" : handler?.name));
  if (!name) {
    throw new DefinitionError("An agent needs a name: set `name`, or pass a named function.", {
      code: "invalid_name",
    });
  }
  assertName("agent", name);
  const label = `Agent "${name}"`;
  assertOptions(label, definition, OPTIONS);
  if (fields.price) assertOptions(`${label}, price`, fields.price, PRICE_OPTIONS);
  const unused = buildPayload ? "a payload function" : MODEL_ONLY.find((key) => fields[key] !== undefined);
  if (handler && unused) {
    throw new DefinitionError(
      `${label} has a handler, which does its own work, so ${unused} would do nothing.`,
      {
        code: "invalid_option",
      },
    );
  }
  return compact({
    ...fields,
    safeName: name,
    module: moduleOf(name),
    model: fields.model ?? (handler ? undefined : name),
    provider: fields.provider ?? "replicate",
    description: fields.description ?? name,
    tags: [...new Set(fields.tags)],
    inputSchema: inputSchema && toJsonSchema(inputSchema, `${label}: inputSchema`),
    inputParser: isTypedSchema(inputSchema) ? inputSchema : undefined,
    outputSchema: outputSchema && toJsonSchema(outputSchema, `${label}: outputSchema`),
    buildPayload,
  });
}

/** Defines an agent and registers it, replacing one of the same name, so that a module can be imported twice. */
export function agent<Input = Untyped>(
  { registry = defaultAgentRegistry, ...definition }: AgentOptions<Input>,
  buildPayload?: PayloadBuilder<Input>,
): AgentMetadata {
  return registry.registerOrUpdate(defineAgent(definition, buildPayload));
}
