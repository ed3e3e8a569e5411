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
export interface Offer extends Details {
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

/** By wire name. Two that would share one are refused. */
export function offersOf({
  runtime,
  agents = defaultAgentRegistry,
  tools = defaultToolRegistry,
  workflows = defaultWorkflowRegistry,
}: ServeOptions): Map<string, Offer> {
  const offers = new Map<string, Offer>();
  for (const offer of [
    ...workflows.list().map((workflow) => workflowOffer(runtime, workflow)),
    ...agents.list().map((agent) => agentOffer(runtime, agent)),
    ...tools.list().map((tool) => toolOffer(runtime, tool)),
  ]) {
    const wire = wireName(offer.name);
    const other = offers.get(wire);
    if (other || isRunTool(wire)) {
      const rival = other ? `${other.kind} "${other.name}"` : "server's own tool";
      throw new DefinitionError(
        `The ${offer.kind} "${offer.name}" and the ${rival} would both be the MCP tool "${wire}". Choose another name.`,
        { code: "name_collision" },
      );
    }
    offers.set(wire, offer);
  }
  return offers;
}

function workflowOffer(runtime: Runtime, { name, description, inputSchema }: WorkflowDefinition): Offer {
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

function toolOffer(runtime: Runtime, { name, description, inputSchema }: ToolMetadata): Offer {
  return {
    kind: "tool",
    name,
    description,
    inputSchema,
    run: (input, controls) => runtime.runTool(name, input, controls),
  };
}

function agentOffer(runtime: Runtime, agent: AgentMetadata): Offer {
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

/** An input that the agent presets is optional, and the schema's default for it is untrue. The preset may be secret. */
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
