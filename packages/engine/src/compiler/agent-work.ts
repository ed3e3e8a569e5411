import {
  type AgentMetadata,
  type AgentRegistry,
  compact,
  DefinitionError,
  didYouMean,
} from "@replicate-agent/core";
import type { Optimize } from "../workflow/graph.js";
import { describeSite, type Site } from "../workflow/source-location.js";
import type { Work } from "./plan.js";
import { bareAgent, type Calling, type Target, targetFor } from "./target.js";

/** A call of the agent, or, if it leaves its model to the router, a route among the agents tagged with its objective. */
export function agentWork(agent: AgentMetadata, calling: Calling, agents: AgentRegistry): Work {
  const { objective } = agent;
  if (agent.handler || agent.model || objective === undefined)
    return { kind: "call", target: targetFor(agent, calling) };
  const site = agent.origin ? { label: `agent "${agent.safeName}"`, origin: agent.origin } : calling.site;
  const candidates = tagged(
    [objective],
    agents,
    site,
    ({ model, handler }) => Boolean(model) && !handler,
  ).map((lender) => {
    const { model, provider, price, estimatedCost, avgLatencyMs, timeout, supportsStreaming } = lender;
    const lent = compact({ price, estimatedCost, avgLatencyMs, timeout, supportsStreaming });
    const defaults = { ...lender.defaults, ...agent.defaults };
    return { ...targetFor({ ...lent, ...agent, model, provider, defaults }, calling), learnsAs: lender };
  });
  return route(agent.safeName, candidates, [objective], "balanced", calling);
}

export function routeWork(
  tags: readonly string[],
  optimize: Optimize,
  calling: Calling,
  agents: AgentRegistry,
): Work {
  const matches = tagged(tags, agents, calling.site, ({ model, handler }) => Boolean(model ?? handler));
  const candidates = matches.map((agent) => targetFor(agent, calling));
  return route("route", candidates, tags, optimize, calling);
}

function route(
  name: string,
  candidates: Target[],
  tags: readonly string[],
  optimize: Optimize,
  calling: Calling,
): Work {
  return { kind: "route", target: targetFor(bareAgent(name, {}), calling), candidates, tags, optimize };
}

function tagged(
  tags: readonly string[],
  agents: AgentRegistry,
  site: Site,
  usable: (agent: AgentMetadata) => boolean,
): AgentMetadata[] {
  const all = agents.list().filter(usable);
  const matches = all.filter((agent) => tags.every((tag) => agent.tags.includes(tag)));
  if (matches.length > 0) return matches;
  const known = new Set(all.flatMap((agent) => agent.tags));
  const hint = didYouMean(tags.find((tag) => !known.has(tag)) ?? "", known);
  throw new DefinitionError(
    `${describeSite(site, "route", "objective")}: no agent has the tags ${tags.join(", ")}.${hint}`,
    {
      code: "no_route",
    },
  );
}
