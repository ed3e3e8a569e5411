import type { AgentMetadata } from "@replicate-agent/core";
import { DefinitionError, hasJobs, parseModel, ReplicateAgentError } from "@replicate-agent/core";
import type { StepSucceeded } from "../journal/records.js";
import { isExpected } from "../values/errors.js";
import { hashOf } from "../values/hash.js";
import { describeLocation } from "../workflow/source-location.js";
import type { Catalog } from "./catalog.js";
import { definitionOfAgent, digestOf } from "./digest.js";
import { formerAgentDigests } from "./format-1.js";
import type { Plan, ResolvedPlan } from "./plan.js";
import type { Registries, Resources } from "./planner.js";
import { Planner } from "./planner.js";
import { type AgentResources, bareAgent, type Target } from "./target.js";
import type { ToolSources } from "./toolbox.js";
import { toolboxFor, usesTools } from "./toolbox.js";

/** Maps the model that an agent names to the reference, with its version, that a run calls. */
export type Pins = Pick<ReadonlyMap<string, string>, "get">;

/** All that is needed to make a plan that can run. */
export interface Resolvers extends Registries, ToolSources {
  readonly catalog: Catalog;
}

export function pinKey({ provider, model }: AgentMetadata): string {
  return `${provider} ${model}`;
}

/** Looks up the models and tools of a plan's agents, and gives a new plan that has them. */
export async function resolvePlan(resolvers: Resolvers, draft: Plan, pins?: Pins): Promise<ResolvedPlan> {
  const resources = await lookUpResources(resolvers, draft.callees, pins);
  const plan = resources ? new Planner(resolvers, resources).workflow(draft.workflow) : draft;
  return { ...plan, isResolved: true };
}

/**
 * Looks up the agents' models and tools, and gives nothing if no agent has any. An unknown model is left for the check
 * to report, since a condition or a fallback may make it harmless. Any other failure is thrown.
 */
export async function lookUpResources(
  resolvers: Resolvers,
  targets: readonly Target[],
  pins: Pins | undefined,
): Promise<Resources | undefined> {
  const needsLookup = (agent: AgentMetadata): boolean => agent.model !== undefined || usesTools(agent);
  const keyOf = (agent: AgentMetadata): string =>
    hashOf([
      pinKey(agent),
      Boolean(agent.handler),
      agent.tools,
      agent.skills,
      agent.mcpServers,
      agent.origin?.file,
    ]);

  const agents = new Map(
    targets.flatMap(({ agent }) => (needsLookup(agent) ? [[keyOf(agent), agent] as const] : [])),
  );
  if (agents.size === 0) return undefined;

  const lookUp = async (agent: AgentMetadata): Promise<AgentResources> => ({
    toolbox: usesTools(agent) ? await toolboxFor(agent, resolvers) : undefined,
    aliasOf: resolvers.catalog.aliasOf(agent),
    ...(agent.model !== undefined && (await modelFor(agent, resolvers.catalog, pins))),
  });
  const found = new Map(
    await Promise.all(Array.from(agents, async ([key, agent]) => [key, await lookUp(agent)] as const)),
  );
  return (agent) => (needsLookup(agent) && found.get(keyOf(agent))) || {};
}

/**
 * The digest of a registered agent with its tools, or of a model that the user has named. It is unknown if the agent is
 * gone, or its tools cannot be read.
 */
export async function digestOfAgent(resolvers: Resolvers, name: string): Promise<string | undefined> {
  const registered = resolvers.agents.get(name);
  const agent = registered ?? bareAgent(name, parseModel(name));
  const aliasOf = resolvers.catalog.aliasOf(agent);
  if (!registered && aliasOf === undefined) return undefined;
  try {
    const toolbox = usesTools(agent) ? await toolboxFor(agent, resolvers) : undefined;
    return digestOf(definitionOfAgent(agent, { toolbox, aliasOf }));
  } catch (error) {
    if (isExpected(error)) return undefined;
    throw error;
  }
}

/** Whether an agent that a handler called on the way to this result has been edited since. */
export async function calledAgentWasEdited(
  resolvers: Resolvers,
  result: Pick<StepSucceeded, "agents" | "calledAgents">,
): Promise<boolean> {
  for (const [name, digest] of Object.entries(result.calledAgents ?? {})) {
    if (((await digestOfAgent(resolvers, name)) ?? digest) !== digest) return true;
  }
  return Object.entries(result.agents ?? {}).some(([name, digest]) => {
    const agent = resolvers.agents.get(name);
    return agent !== undefined && !formerAgentDigests(agent).includes(digest);
  });
}

async function modelFor(
  agent: AgentMetadata,
  catalog: Catalog,
  pins: Pins | undefined,
): Promise<AgentResources> {
  try {
    const model = await catalog.model(agent, pins?.get(pinKey(agent)) ?? (agent.model as string));
    // A handler's model is described only to learn that it exists, since it is the handler that takes the step's input.
    return agent.handler ? {} : { model };
  } catch (cause) {
    if (!ReplicateAgentError.isInstance(cause)) throw cause;
    const { code, message } = cause;
    if (code === "unknown_provider") {
      const location = { label: `agent "${agent.safeName}"`, origin: agent.origin };
      throw new DefinitionError(`${describeLocation(location, "provider")}: ${message}`, { code, cause });
    }
    // A server that is down and has no jobs holds no paid work, so the run may go on if a condition or a fallback
    // avoids it.
    const isDown = code === "unreachable" && !hasJobs(catalog.provider(agent.provider));
    if (code !== "unknown_model" && !isDown) throw cause;
    return { unavailable: new DefinitionError(message, { code, cause }) };
  }
}
