import type { Origin, Untyped } from "../agents/metadata.js";
import { isTypedSchema, type Schema, type TypedSchema, toJsonSchema } from "../agents/schema.js";
import { DefinitionError } from "../errors.js";
import type { JsonSchema } from "../json.js";
import { NameRegistry } from "../name-registry.js";
import { assertName, moduleOf } from "../names.js";
import { assertOptions, compact, rules } from "../options.js";
import { shared } from "../shared.js";
import { didYouMean } from "../suggest.js";
import type { Stored } from "../types/stored.js";
import type { OrUntyped, Typed } from "../types/typed.js";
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
  /**
   * Says that the work is going on and, with a `fraction` from 0 to 1, how far it has come. A tool's default timeout
   * counts from its last report.
   */
  progress(fraction?: number): void;
}

export type ToolFunction<Input = Untyped, Returned = unknown> = (
  input: Input,
  context: ToolContext,
) => Returned;

/** What a tool can declare so that the engine need not go by its code alone. */
export interface ToolDeclarations<Input = Untyped> {
  /** It stands for the tool's code and schema, so that an edit of those runs nothing again until this changes. */
  readonly version?: string;
  /** The tool has no effect but its result, and costs nothing. It is run again if a file that it made is lost. */
  readonly pure?: boolean;
  /** It tells the check what the tool gives. The result itself is not validated. */
  readonly outputSchema?: JsonSchema;
  /**
   * Throws to refuse a run before anything is spent, as when a program that the tool needs is missing.
   *
   * @param input An input whose value is not known yet is `undefined`. So is the whole, if its names are not known.
   */
  check?(input: Partial<Input> | undefined): void | Promise<void>;
}

/** `Input` is what the tool's schema takes, and `Output` is its value. */
export interface ToolMetadata<Input = Untyped, Output = Untyped, Name extends string = string>
  extends ToolDeclarations,
    Typed<Input, Output, Name> {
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

export interface ToolDefinition<Input = Untyped, Given = unknown, Name extends string = string>
  extends ToolDeclarations<Input> {
  readonly name: Name;
  readonly description?: string;
  readonly inputSchema?: Schema<Input, Given>;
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
  const { version, pure, outputSchema, check } = definition;
  assertName("tool", name);
  const label = `Tool "${name}"`;
  assertAccess(label, definition);
  assertOptions(label, definition, {
    name: rules.text,
    description: rules.text,
    inputSchema: rules.any,
    confirmationRequired: rules.flag,
    access: rules.object,
    version: rules.text,
    pure: rules.flag,
    outputSchema: rules.object,
    check: rules.function,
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
    version,
    pure,
    outputSchema,
    check,
  });
}

/** Defines a tool and registers it. */
export function tool<Input = Untyped, Given = Untyped, Returned = Untyped, Name extends string = string>(
  options: ToolDefinition<Input, Given, Name> & { readonly registry?: ToolRegistry },
  handler: ToolFunction<Input, Returned>,
): ToolMetadata<OrUntyped<Given>, Stored<Returned>, NoInfer<Name>>;
export function tool(
  { registry = defaultToolRegistry, ...definition }: ToolDefinition & { readonly registry?: ToolRegistry },
  handler: ToolFunction,
): ToolMetadata {
  return registry.register(defineTool(definition, handler));
}
