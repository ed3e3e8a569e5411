import type { JsonSchema, ToolContext, ToolDefinition, ToolMetadata } from "@replicate-agent/core";
import { defineTool, InputError } from "@replicate-agent/core";
import type { Caller } from "./cores.js";

export const FILE: JsonSchema = { type: "string", format: "uri" };
export const SECONDS: JsonSchema = { type: "number", minimum: 0 };

interface MediaTool<Input> extends Pick<ToolDefinition<Input>, "name" | "description" | "outputSchema"> {
  /** Raise it only if the tool's earlier results are wrong. Runs then make them again, and pay for the steps that read them. */
  readonly version: string;
  readonly inputs: Readonly<Record<keyof Input, JsonSchema>>;
  readonly required: readonly (keyof Input & string)[];
  check?(input: Partial<Input> | undefined, caller?: Caller): Promise<void>;
  run(input: Input, context: ToolContext): unknown;
}

/** A tool's check is run again with its whole input, since little of that may have been known beforehand. */
export function mediaTool<Input>({ inputs, required, run, ...definition }: MediaTool<Input>): ToolMetadata {
  const inputSchema = { type: "object", properties: inputs, required } as JsonSchema;
  return defineTool<Input>({ ...definition, inputSchema, pure: true }, async (input, context) => {
    await definition.check?.(input, context);
    return run(input, context);
  });
}

export function badInput(message: string): InputError {
  return new InputError(message, { code: "type_mismatch" });
}

/** Refuses an input that has none of these names. */
export function assertAny(tool: string, input: object | undefined, ...names: string[]): void {
  if (input && !names.some((name) => name in input)) throw badInput(`${tool} needs ${names.join(" or ")}.`);
}

/** Refuses an input that has none of these names, or several. */
export function assertOne(tool: string, input: object | undefined, ...names: string[]): void {
  assertAny(tool, input, ...names);
  if (input && names.filter((name) => name in input).length > 1)
    throw badInput(`${tool} takes ${names.join(" or ")}, but not both.`);
}
