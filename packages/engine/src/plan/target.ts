import {
  type AgentMetadata,
  type AgentRegistry,
  isModelReference,
  type JsonSchema,
  type ReplicateAgentError,
} from "@replicate-agent/core";
import { compileMapping, type Mapping } from "../dataflow/compile.js";
import { at, type Site } from "../definition/site.js";
import { stepSite } from "../definition/steps.js";
import type { CallSpec, Step } from "../definition/workflow.js";
import { assertSchema } from "../schema/validate.js";
import { hashOf } from "../values/hash.js";
import type { Model } from "./catalog.js";

/** An agent that a step may call, with the step's settings laid over the agent's. */
export interface Target {
  readonly site: Site;
  /** Where its options sit in the step, for line numbers. */
  readonly prefix: "" | "fallback.";
  readonly agent: AgentMetadata;
  readonly mapping: Mapping;
  /** The mapping was written for the step's own agent, and this is its fallback. */
  readonly borrowsMapping: boolean;
  readonly spreadsInput: boolean;
  readonly outputSchema: JsonSchema | undefined;
  readonly retries: number;
  readonly retryDelay: number;
  readonly timeout: number | undefined;
  readonly estimatedCost: number | undefined;
  readonly cache: boolean | undefined;
  readonly streaming: boolean;
  /** Changes with anything that could change the answer, and with nothing else: not prices, limits or labels. */
  readonly definition: string;
  /** Once models are described, an agent without a handler has one of these two. */
  model?: Model;
  unavailable?: ReplicateAgentError;
}

/** A registered agent, or one made for a Replicate model. */
export function resolveAgent(name: string, agents: AgentRegistry): AgentMetadata {
  if (!isModelReference(name)) return agents.require(name);
  return { safeName: name, model: name, provider: "replicate", description: name, tags: [] };
}

/** The step's own agent, then its fallback. */
export function targetsOf(step: Step, agents: AgentRegistry): Target[] {
  const primary = targetFor(step, step, "", agents);
  if (!step.fallback) return [primary];
  const { inputMap, with: constants, outputSchema, timeout, cache, fallback } = step;
  const borrowsMapping = !fallback.inputMap && !fallback.with;
  const spec = {
    outputSchema,
    timeout,
    cache,
    ...(borrowsMapping && { inputMap, with: constants }),
    ...fallback,
  };
  return [primary, { ...targetFor(step, spec, "fallback.", agents), borrowsMapping }];
}

function targetFor(step: Step, spec: CallSpec, prefix: Target["prefix"], agents: AgentRegistry): Target {
  const site = { ...stepSite(step), ...(prefix && { label: `fallback of step "${step.id}"` }) };
  const agent = at(site, prefix ? "fallback" : "agent", () => resolveAgent(spec.agent, agents));
  const outputSchema = spec.outputSchema ?? agent.outputSchema;
  if (outputSchema) at(site, `${prefix}output_schema`, () => assertSchema(outputSchema, "The output schema"));
  return {
    site,
    prefix,
    agent,
    mapping: compileMapping(spec, site, prefix),
    borrowsMapping: false,
    spreadsInput: step.spreadsInput ?? false,
    outputSchema,
    retries: spec.retries ?? 0,
    retryDelay: spec.retryDelay ?? 1,
    timeout: spec.timeout ?? agent.timeout,
    estimatedCost: spec.estimatedCost ?? agent.estimatedCost,
    cache: spec.cache,
    streaming: step.streaming ?? agent.supportsStreaming ?? true,
    definition: agentDefinition(agent) + hashOf([spec.inputMap, spec.with, outputSchema]),
  };
}

const agentDefinitions = new WeakMap<AgentMetadata, string>();

function agentDefinition(agent: AgentMetadata): string {
  let definition = agentDefinitions.get(agent);
  if (definition === undefined) {
    const { provider, model, defaults, systemPrompt, inputSchema, buildPayload, handler, origin } = agent;
    const site = { label: `agent "${agent.safeName}"`, origin };
    if (inputSchema) at(site, "input_schema", () => assertSchema(inputSchema, "The input schema"));
    // Handlers made by one factory share their source, and only their names tell them apart.
    const name = handler && agent.safeName;
    definition = hashOf([name, provider, model, defaults, systemPrompt, inputSchema, buildPayload, handler]);
    agentDefinitions.set(agent, definition);
  }
  return definition;
}
