import type { AgentMetadata, Chat, JsonSchema, ToolMetadata } from "@replicate-agent/core";
import {
  type AgentRegistry,
  isModelReference,
  parseModel,
  type ReplicateAgentError,
} from "@replicate-agent/core";
import { assertSchema } from "../values/schema/validate.js";
import type { Mapping } from "../workflow/expressions.js";
import { compileMapping } from "../workflow/expressions.js";
import type { CallSpec } from "../workflow/graph.js";
import type { SourceLocation } from "../workflow/source-location.js";
import { at } from "../workflow/source-location.js";
import type { Model } from "./catalog.js";
import type { Definition } from "./digest.js";
import { definitionOfAgent, digestOf, versionOfTool } from "./digest.js";
import type { Toolbox } from "./toolbox.js";

/** A step's settings for the agent, tool or workflow that it calls. */
export interface CallSettings extends Omit<CallSpec, "action"> {
  readonly location: SourceLocation;
  /** Where these options are in the step, for the line numbers of errors. */
  readonly prefix?: "" | "fallback.";
  /** The mapping was written for the step's own agent, and this is its fallback. */
  readonly borrowsMapping?: boolean;
  readonly spreadsInput?: boolean | undefined;
  readonly streaming?: boolean | undefined;
  /** The template that named the agent, in a matrix. */
  readonly agentTemplate?: string | undefined;
}

/** The resources that are looked up for an agent. An agent without a handler has either `model` or `unavailable`. */
export interface AgentResources {
  readonly model?: Model | undefined;
  readonly aliasOf?: string | undefined;
  readonly unavailable?: ReplicateAgentError | undefined;
  readonly toolbox?: Toolbox | undefined;
  /** The tool that the agent stands for. */
  readonly tool?: ToolMetadata | undefined;
}

/** An agent that a step may call, with the step's settings laid over the agent's. */
export interface Target extends Omit<AgentResources, "aliasOf"> {
  readonly location: SourceLocation;
  readonly prefix: "" | "fallback.";
  /** A tool or a group is represented by an agent with a handler, so that its input is built in the same way. */
  readonly agent: AgentMetadata;
  /** The template that named the agent, in a matrix. */
  readonly agentTemplate: string | undefined;
  readonly mapping: Mapping;
  readonly borrowsMapping: boolean;
  readonly spreadsInput: boolean;
  readonly outputSchema: JsonSchema | undefined;
  readonly allowEmpty: boolean;
  readonly retries: number;
  readonly retryDelay: number;
  readonly timeout: number | undefined;
  readonly estimatedCost: number | undefined;
  readonly cache: boolean | undefined;
  readonly streaming: boolean;
  /** The tagged agent under whose name the router keeps statistics of these calls. */
  readonly routedAs: AgentMetadata | undefined;
  /** Set on one turn of a tool-calling loop. */
  readonly chat?: Chat;
  /**
   * Repairs a turn's JSON before it becomes the step's value. A stored turn is never repaired, since the later turns
   * were paid for on the basis of how it was read at the time.
   */
  readonly repair?: (value: unknown) => unknown;
  /** All that could change the answer, and nothing else: no prices, limits or labels. */
  readonly definition: Definition;
  readonly digest: string;
}

/** Gives a registered agent, or makes one for a model. */
export function resolveAgent(agent: string | AgentMetadata, agents: AgentRegistry): AgentMetadata {
  if (typeof agent !== "string") return agent;
  return isModelReference(agent) ? bareAgent(agent, parseModel(agent)) : agents.require(agent);
}

export function bareAgent(safeName: string, fields: Partial<AgentMetadata>): AgentMetadata {
  return { safeName, provider: "replicate", description: safeName, tags: [], ...fields };
}

export function targetFor(
  agent: AgentMetadata,
  settings: CallSettings,
  resources: AgentResources = {},
): Target {
  const { location, prefix = "" } = settings;
  const { inputSchema, origin } = agent;
  const outputSchema = settings.outputSchema ?? agent.outputSchema;
  if (outputSchema)
    at(location, `${prefix}output_schema`, () => assertSchema(outputSchema, "The output schema"));
  if (inputSchema)
    at({ label: `agent "${agent.safeName}"`, origin }, "input_schema", () =>
      assertSchema(inputSchema, "The input schema"),
    );

  const { tool, toolbox } = resources;
  const mapped = { inputMap: settings.inputMap, with: settings.with, outputSchema };
  const definition = definitionOfAgent(agent, resources, mapped, tool && versionOfTool(tool));
  return {
    location,
    prefix,
    agent,
    agentTemplate: settings.agentTemplate,
    model: resources.model,
    unavailable: resources.unavailable,
    toolbox,
    tool,
    mapping: compileMapping(settings, location, prefix),
    borrowsMapping: settings.borrowsMapping ?? false,
    spreadsInput: settings.spreadsInput ?? false,
    outputSchema,
    allowEmpty: settings.allowEmpty ?? agent.allowEmpty ?? false,
    retries: settings.retries ?? 0,
    retryDelay: settings.retryDelay ?? 1,
    timeout: settings.timeout ?? agent.timeout,
    estimatedCost: settings.estimatedCost ?? agent.estimatedCost,
    cache: settings.cache,
    streaming: settings.streaming ?? agent.supportsStreaming ?? true,
    routedAs: agent.tags.length > 0 ? agent : undefined,
    definition,
    digest: digestOf(definition),
  };
}

export function toolTarget(tool: ToolMetadata, settings: CallSettings): Target {
  const { name, inputSchema, declaresInput, inputParser, handler } = tool;
  const agent = bareAgent(name, {
    handler,
    inputParser,
    inputSchema: declaresInput ? inputSchema : undefined,
  });
  return targetFor(agent, settings, { tool });
}
