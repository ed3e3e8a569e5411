import {
  type AgentMetadata,
  type AgentRegistry,
  type Chat,
  isModelReference,
  type JsonSchema,
  type ReplicateAgentError,
  type ToolMetadata,
} from "@replicate-agent/core";
import { hashAs, hashOf } from "../values/hash.js";
import type { Bundle } from "../values/pinned-sources.js";
import { assertSchema } from "../values/schema/validate.js";
import { compileMapping, type Mapping } from "../workflow/expressions.js";
import type { CallSpec } from "../workflow/graph.js";
import { at, type Site } from "../workflow/source-location.js";
import type { Model } from "./catalog.js";
import type { Toolbox } from "./toolbox.js";

/** How a step calls whatever it calls. */
export interface Calling extends Omit<CallSpec, "action"> {
  readonly site: Site;
  /** Where its options sit in the step, for line numbers. */
  readonly prefix?: "" | "fallback.";
  /** The mapping was written for the step's own agent, and this is its fallback. */
  readonly borrowsMapping?: boolean;
  readonly spreadsInput?: boolean | undefined;
  readonly streaming?: boolean | undefined;
}

/** An agent that a step may call, with the step's settings laid over the agent's. */
export interface Target {
  readonly site: Site;
  readonly prefix: "" | "fallback.";
  /** For a tool or a group, an agent with a handler that stands for it while its input is built. */
  readonly agent: AgentMetadata;
  readonly tool?: ToolMetadata;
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
  /** The tagged agent whose record the router keeps of this one's calls. */
  readonly learnsAs: AgentMetadata | undefined;
  /** Set on one turn of a tool-calling loop. */
  readonly chat?: Chat;
  /**
   * Repairs a turn's JSON before it becomes the step's value. A stored turn is never repaired, since the turns after
   * it were bought for the way it was read then.
   */
  readonly repair?: (value: unknown) => unknown;
  /** Changes with anything that could change the answer, and with nothing else: not prices, limits or labels. */
  definition: string;
  /** Once the plan is equipped, an agent without a handler has one of these two. */
  model?: Model;
  unavailable?: ReplicateAgentError;
  toolbox?: Toolbox;
}

/** A registered agent, or one made for a Replicate model. */
export function resolveAgent(agent: string | AgentMetadata, agents: AgentRegistry): AgentMetadata {
  if (typeof agent !== "string") return agent;
  return isModelReference(agent) ? bareAgent(agent, { model: agent }) : agents.require(agent);
}

export function bareAgent(safeName: string, fields: Partial<AgentMetadata>): AgentMetadata {
  return { safeName, provider: "replicate", description: safeName, tags: [], ...fields };
}

export function targetFor(agent: AgentMetadata, calling: Calling): Target {
  const { site, prefix = "" } = calling;
  const outputSchema = calling.outputSchema ?? agent.outputSchema;
  if (outputSchema) at(site, `${prefix}output_schema`, () => assertSchema(outputSchema, "The output schema"));
  const mapped = calling.inputMap ?? calling.with ?? outputSchema;
  return {
    site,
    prefix,
    agent,
    mapping: compileMapping(calling, site, prefix),
    borrowsMapping: calling.borrowsMapping ?? false,
    spreadsInput: calling.spreadsInput ?? false,
    outputSchema,
    allowEmpty: calling.allowEmpty ?? agent.allowEmpty ?? false,
    retries: calling.retries ?? 0,
    retryDelay: calling.retryDelay ?? 1,
    timeout: calling.timeout ?? agent.timeout,
    estimatedCost: calling.estimatedCost ?? agent.estimatedCost,
    cache: calling.cache,
    streaming: calling.streaming ?? agent.supportsStreaming ?? true,
    learnsAs: agent.tags.length > 0 ? agent : undefined,
    definition:
      agentDefinition(agent) + (mapped ? hashOf([calling.inputMap, calling.with, outputSchema]) : ""),
  };
}

export function toolTarget(tool: ToolMetadata, calling: Calling): Target {
  const { name, inputSchema, declaresInput, inputParser, handler } = tool;
  const agent = bareAgent(name, {
    handler,
    inputParser,
    inputSchema: declaresInput ? inputSchema : undefined,
  });
  return { ...targetFor(agent, calling), tool };
}

const agentDefinitions = new WeakMap<AgentMetadata, string>();

export function agentDefinition(agent: AgentMetadata): string {
  let definition = agentDefinitions.get(agent);
  if (definition === undefined) {
    const { inputSchema, origin } = agent;
    const site = { label: `agent "${agent.safeName}"`, origin };
    if (inputSchema) at(site, "input_schema", () => assertSchema(inputSchema, "The input schema"));
    definition = hashOf(definingParts(agent));
    agentDefinitions.set(agent, definition);
  }
  return definition;
}

/** The target's definition as the runs that a bundle stored have it. */
export function definitionAs(bundle: Bundle, { agent, definition }: Target): string {
  return definition.replace(agentDefinition(agent), hashAs(bundle, definingParts(agent)));
}

function definingParts(agent: AgentMetadata): unknown[] {
  const { provider, model, objective, defaults, systemPrompt, inputSchema, buildPayload, handler } = agent;
  // Handlers made by one factory share their source, and only their names tell them apart.
  const name = handler && agent.safeName;
  return [name, provider, model, objective, defaults, systemPrompt, inputSchema, buildPayload, handler];
}
