import type { Origin, Untyped } from "../agents/metadata.js";
import { isTypedSchema, type Schema, type TypedSchema, toJsonSchema } from "../agents/schema.js";
import { DefinitionError } from "../errors.js";
import type { JsonSchema } from "../json.js";
import { NameRegistry } from "../name-registry.js";
import { assertName, moduleOf } from "../names.js";
import { assertOptions, compact, rules } from "../options.js";
import { shared } from "../shared.js";
import { didYouMean } from "../suggest.js";
import { type Access, assertAccess, type Sandbox } from "./access.js";

export interface ToolContext extends Sandbox {
  /** Aborts when the run is canceled or the call times out. */
  readonly signal: AbortSignal;
  /**
   * Together, `run` and `step` form a key that stays the same across resumes. Use it to make side effects idempotent.
   */
  readonly run: string;
  readonly step: string;
  /** A private folder that this call may always read and write. It is removed once the call's result is stored. */
  readonly tempDir: string;
}

export type ToolFunction<Input = Untyped> = (input: Input, context: ToolContext) => unknown;

export interface ToolMetadata {
  readonly name: string;
  /** The first segment of a dotted name. */
  readonly module?: string;
  readonly description: string;
  /** An empty object schema, unless one was given. */
  readonly inputSchema: JsonSchema;
  /** False if no `inputSchema` was given. When such a tool is a step, it receives the previous value unchanged. */
  readonly declaresInput: boolean;
  readonly inputParser?: TypedSchema;
  /** A person must approve each call. */
  readonly confirmationRequired: boolean;
  readonly access: Access;
  readonly handler: ToolFunction;
  readonly origin?: Origin;
}

export interface ToolDefinition<Input = Untyped> {
  readonly name: string;
  readonly description?: string;
  readonly inputSchema?: Schema<Input>;
  readonly confirmationRequired?: boolean;
  readonly access?: Access;
}

export class ToolRegistry extends NameRegistry<ToolMetadata> {
  /** Replaces a tool of the same name, so that a module can be imported twice. */
  register(tool: ToolMetadata): ToolMetadata {
    return this.put(tool.name, tool);
  }

  /** Like `get`, but an unknown name is an error with a suggestion. */
  require(name: string): ToolMetadata {
    const tool = this.get(name);
    if (tool) return tool;
    const hint = didYouMean(name, this.names()) || " Define it with tool(), in a module.";
    throw new DefinitionError(`Unknown tool "${name}".${hint}`, { code: "unknown_tool" });
  }
}

export const defaultToolRegistry: ToolRegistry = shared("tools", () => new ToolRegistry());

/** Checks a definition and fills in its defaults, without registering it. */
export function defineTool<Input = Untyped>(
  definition: ToolDefinition<Input>,
  handler: ToolFunction<Input>,
): ToolMetadata {
  const { name, description = name, inputSchema, confirmationRequired = false, access = {} } = definition;
  assertName("tool", name);
  const label = `Tool "${name}"`;
  assertAccess(label, definition);
  assertOptions(label, definition, {
    name: rules.text,
    description: rules.text,
    inputSchema: rules.any,
    confirmationRequired: rules.flag,
    access: rules.object,
  });
  if (typeof handler !== "function") {
    throw new DefinitionError(`${label} needs a function, after its options.`, { code: "invalid_option" });
  }
  return compact({
    name,
    module: moduleOf(name),
    description,
    inputSchema: inputSchema
      ? toJsonSchema(inputSchema, `${label}: inputSchema`)
      : { type: "object", properties: {} },
    declaresInput: inputSchema !== undefined,
    inputParser: isTypedSchema(inputSchema) ? inputSchema : undefined,
    confirmationRequired,
    access,
    handler,
  });
}

/** Defines a tool and registers it. */
export function tool<Input = Untyped>(
  {
    registry = defaultToolRegistry,
    ...definition
  }: ToolDefinition<Input> & { readonly registry?: ToolRegistry },
  handler: ToolFunction<Input>,
): ToolMetadata {
  return registry.register(defineTool(definition, handler));
}
