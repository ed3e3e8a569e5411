import { DefinitionError } from "../errors.js";
import { assertName, moduleOf, parseModel } from "../names.js";
import { assertOptions, compact, type OptionRule, rules } from "../options.js";
import { assertAccess } from "../tools/access.js";
import type { HandlerOf } from "../types/answer.js";
import type { Stored } from "../types/stored.js";
import type { Infer, OrUntyped, SchemaInput } from "../types/typed.js";
import {
  type AgentMetadata,
  type Handler,
  OUTPUT_TYPES,
  type OutputType,
  type PayloadBuilder,
  type Price,
  type Untyped,
} from "./metadata.js";
import { type AgentRegistry, defaultAgentRegistry } from "./registry.js";
import { isTypedSchema, type Schema, toJsonSchema } from "./schema.js";

type Derived = "safeName" | "module" | "inputParser" | "buildPayload" | "~types";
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

/** The fields from which `agent()` infers an agent's types. */
interface InferredFields<Input, Given, OutputSchema, Returned, Name, Preset extends PropertyKey> {
  /** Defaults to the name of the payload builder or handler. */
  readonly name?: Name;
  readonly inputSchema?: Schema<Input, Given>;
  readonly outputSchema?: Schema | Infer<OutputSchema>;
  /** Sent to the model unless the step sets the same key. */
  readonly defaults?: Readonly<Record<Preset, unknown>>;
  readonly handler?: HandlerOf<Input, SchemaInput<OutputSchema>, Returned>;
}

/** A step need not give the inputs that `defaults` sets. */
type WithDefaults<Given, Preset> = [Preset] extends [never]
  ? Given
  : unknown extends Given
    ? Given
    : Given extends object
      ? Omit<Given, Preset & keyof Given> & Partial<Pick<Given, Preset & keyof Given>>
      : Given;

const OPTIONS: Record<keyof AgentDefinition, OptionRule> = {
  name: rules.text,
  model: rules.text,
  provider: rules.text,
  description: rules.text,
  tags: rules.texts,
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
  allowEmpty: rules.flag,
  objective: rules.text,
  tools: rules.texts,
  skills: rules.texts,
  mcpServers: rules.texts,
  maxIterations: rules.positive,
  access: rules.object,
  handler: rules.function,
  origin: rules.object,
};

export const PRICE_OPTIONS: Record<keyof Price, OptionRule> = {
  perOutput: rules.amount,
  perSecond: rules.amount,
  perOutputSecond: rules.amount,
  perMillionInputTokens: rules.amount,
  perMillionOutputTokens: rules.amount,
};

/** Checks a definition and fills in its defaults, without registering it. */
export function defineAgent<Input = Untyped>(
  definition: AgentDefinition<Input>,
  buildPayload?: PayloadBuilder<Input>,
): AgentMetadata {
  const { name: givenName, inputSchema, outputSchema, ...fields } = definition;
  const { handler } = fields;
  // JavaScript names an inline `handler: () => ...` after its key, and "handler" is no use as an agent's name.
  const name = givenName ?? (buildPayload?.name || (handler?.name === "handler" ? "" : handler?.name));
  if (!name) {
    throw new DefinitionError("An agent needs a name: set `name`, or pass a named function.", {
      code: "invalid_name",
    });
  }
  assertName("agent", name);
  const label = `Agent "${name}"`;
  assertAccess(label, definition);
  assertOptions(label, definition, OPTIONS);
  if (fields.price) assertOptions(`${label}, price`, fields.price, PRICE_OPTIONS);
  if (handler && buildPayload) {
    throw new DefinitionError(
      `${label} has a handler, which does its own work, so it takes no payload function.`,
      {
        code: "invalid_option",
      },
    );
  }
  for (const tool of fields.tools ?? []) assertName("tool", tool);
  const model = fields.model ?? (handler || fields.objective ? undefined : name);
  // Beside a `provider`, a name such as `llama3:8b` is the model's own.
  const named =
    fields.provider === undefined ? parseModel(model ?? "") : { provider: fields.provider, model };
  return compact({
    ...fields,
    safeName: name,
    module: moduleOf(name),
    model: model && named.model,
    provider: named.provider,
    description: fields.description ?? name,
    tags: [...new Set(fields.tags)],
    tools: fields.tools && [...new Set(fields.tools)],
    mcpServers: fields.mcpServers && serverNames(label, fields.mcpServers),
    inputSchema: inputSchema && toJsonSchema(inputSchema, `${label}: inputSchema`),
    inputParser: isTypedSchema(inputSchema) ? inputSchema : undefined,
    outputSchema: outputSchema && toJsonSchema(outputSchema, `${label}: outputSchema`),
    buildPayload,
  });
}

/** Defines an agent and registers it, replacing one of the same name, so that a module can be imported twice. */
export function agent<
  Input = Untyped,
  Given = Untyped,
  OutputSchema = undefined,
  Returned = unknown,
  Name extends string = string,
  Preset extends PropertyKey = never,
>(
  options: Omit<AgentOptions, Widened | "name" | "defaults"> &
    InferredFields<Input, Given, OutputSchema, Returned, Name, Preset>,
  buildPayload?: PayloadBuilder<Input>,
): AgentMetadata<
  OrUntyped<WithDefaults<Given, Preset>>,
  [OutputSchema] extends [undefined] ? Stored<Returned> : SchemaInput<OutputSchema>,
  NoInfer<Name>
>;
export function agent(
  { registry = defaultAgentRegistry, ...definition }: AgentOptions,
  buildPayload?: PayloadBuilder,
): AgentMetadata {
  return registry.registerOrUpdate(defineAgent(definition, buildPayload));
}

function serverNames(label: string, servers: readonly string[]): string[] {
  const names = [...new Set(servers.map((name) => name.trim()))];
  if (names.includes("*")) {
    throw new DefinitionError(`${label}: the wildcard "*" is not allowed in mcpServers. Name each server.`, {
      code: "invalid_option",
    });
  }
  for (const name of names) assertName("MCP server", name);
  return names;
}
