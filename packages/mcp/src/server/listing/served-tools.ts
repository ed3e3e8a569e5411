import {
  type AgentMetadata,
  DefinitionError,
  defaultAgentRegistry,
  defaultToolRegistry,
  defaultWorkflowRegistry,
  type JsonSchema,
  type RunControls,
  type RunResult,
  type Runtime,
  type ToolMetadata,
  type WorkflowDefinition,
  wireName,
} from "@replicate-agent/engine";
import type { ServeOptions } from "../options.js";
import { isRunTool } from "./run-tools.js";

export interface Details {
  readonly description: string;
  readonly inputSchema?: JsonSchema | undefined;
}

/** An agent, tool or workflow that clients may call. */
export interface ServedTool extends Details {
  readonly kind: "agent" | "tool" | "workflow";
  readonly name: string;
  /** Fills in what is not declared, which may mean asking a provider. */
  discover?(): Promise<Details>;
  run(input: unknown, controls: RunControls): Promise<RunResult>;
}

const PROMPT: JsonSchema = {
  type: "object",
  properties: { prompt: { type: "string" } },
  required: ["prompt"],
};

/** Returns everything that the server offers, by wire name. Throws if two definitions would share a wire name. */
export function servedToolsOf({
  runtime,
  agents = defaultAgentRegistry,
  tools = defaultToolRegistry,
  workflows = defaultWorkflowRegistry,
}: ServeOptions): Map<string, ServedTool> {
  const servedTools = new Map<string, ServedTool>();
  for (const served of [
    ...workflows.list().map((workflow) => servedWorkflow(runtime, workflow)),
    ...agents.list().map((agent) => servedAgent(runtime, agent)),
    ...tools.list().map((tool) => servedFunctionTool(runtime, tool)),
  ]) {
    const wire = wireName(served.name);
    const other = servedTools.get(wire);
    if (other || isRunTool(wire)) {
      const otherName = other ? `${other.kind} "${other.name}"` : "server's own tool";
      throw new DefinitionError(
        `The ${served.kind} "${served.name}" and the ${otherName} would both be the MCP tool "${wire}". Choose another name.`,
        { code: "name_collision" },
      );
    }
    servedTools.set(wire, served);
  }
  return servedTools;
}

function servedWorkflow(
  runtime: Runtime,
  { name, description, inputSchema }: WorkflowDefinition,
): ServedTool {
  const declared = { description: description || name, inputSchema };
  const discover = async () => ({ ...declared, inputSchema: (await runtime.check(name)).inputSchema });
  return {
    kind: "workflow",
    name,
    ...declared,
    ...(!inputSchema && { discover }),
    run: (input, controls) => runtime.run(name, input, controls),
  };
}

function servedFunctionTool(runtime: Runtime, { name, description, inputSchema }: ToolMetadata): ServedTool {
  return {
    kind: "tool",
    name,
    description,
    inputSchema,
    run: (input, controls) => runtime.runTool(name, input, controls),
  };
}

function servedAgent(runtime: Runtime, agent: AgentMetadata): ServedTool {
  const { safeName: name, description, inputSchema, handler, defaults = {} } = agent;
  const discover = async (): Promise<Details> => {
    const { model } = await runtime.describe(name);
    return {
      description: (description === name && model?.description) || description,
      inputSchema: withPresets(inputSchema ?? model?.inputSchema ?? PROMPT, Object.keys(defaults)),
    };
  };
  return {
    kind: "agent",
    name,
    description,
    inputSchema: inputSchema && withPresets(inputSchema, Object.keys(defaults)),
    ...(!handler && { discover }),
    run: (input, controls) => runtime.runAgent(name, input, controls),
  };
}

/**
 * Makes the inputs that the agent presets optional, and removes the schema's default for them, which no longer applies.
 * The preset is not shown in its place, because it may be secret.
 */
function withPresets(schema: JsonSchema, presets: readonly string[]): JsonSchema {
  if (!schema.properties) return schema;
  const properties = Object.entries(schema.properties).map(([name, property]) => [
    name,
    presets.includes(name) ? { ...property, default: undefined } : property,
  ]);
  return {
    ...schema,
    properties: Object.fromEntries(properties),
    required: schema.required?.filter((name) => !presets.includes(name)),
  };
}
