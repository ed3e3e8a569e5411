import { type AgentMetadata, mapLeaves, type ToolMetadata } from "@replicate-agent/core";
import { hashOf } from "../values/hash.js";
import type { MappedInput } from "../workflow/expressions.js";
import { builtInName } from "../workflow/transforms.js";
import type { Guard, Hook } from "./conditions.js";
import type { Plan, PlannedGraph, Registries, Work } from "./plan.js";

/** Hashes of a definition: without the source of its functions, and with. */
export type Digest = readonly [shape: string, whole: string];

/**
 * A digest of the workflow and of each agent and tool that it can reach, by label. Where things are written is left
 * out, and so is the engine's own code, which differs from one bundle to another.
 */
export function definitionsOf(plan: Plan, { agents, tools }: Registries): Record<string, Digest> {
  const definitions = { [`workflow "${plan.workflow.name}"`]: digestOf(shapeOfWorkflow(plan)) };
  const addTool = (tool: ToolMetadata | undefined): void => {
    if (tool) definitions[`tool "${tool.name}"`] = digestOf(shapeOfTool(tool));
  };
  // A handler may call any agent by name.
  const callable = plan.callees.some(({ agent, tool }) => agent.handler && !tool) ? agents.list() : [];
  const called = plan.callees.flatMap(({ agent, learnsAs = agent, tool }) => (tool ? [] : [agent, learnsAs]));
  for (const agent of new Set([...callable, ...called])) {
    definitions[`agent "${agent.safeName}"`] = digestOf(shapeOfAgent(agent));
    for (const name of agent.tools ?? []) addTool(tools.get(name));
  }
  for (const tool of new Set(plan.callees.map((target) => target.tool))) addTool(tool);
  return definitions;
}

function digestOf(shape: unknown): Digest {
  return [hashOf(mapLeaves(shape, (leaf) => typeof leaf === "function" || leaf)), hashOf(shape)];
}

function shapeOfAgent({
  origin: _origin,
  inputParser: _parser,
  description: _description,
  ...agent
}: AgentMetadata): unknown {
  return agent;
}

function shapeOfTool({ origin: _origin, inputParser: _parser, ...tool }: ToolMetadata): unknown {
  return tool;
}

function shapeOfWorkflow(plan: Plan): unknown {
  const { inputSchema, output, access } = plan.workflow;
  return [inputSchema, output, access, shapeOfGraph(plan)];
}

function shapeOfGraph({ steps }: PlannedGraph): unknown {
  return steps.map(({ id, guard, transform, incoming, works }) => [
    id,
    shapeOfGuard(guard),
    shapeOfHook(transform),
    incoming.map((edge) => [edge.from, shapeOfGuard(edge.guard), shapeOfHook(edge.transform)]),
    works.map(shapeOfWork),
  ]);
}

function shapeOfWork(work: Work): unknown {
  const { agent, mapping, outputSchema, allowEmpty, retries, retryDelay, timeout, estimatedCost, cache } =
    work.target;
  const settings = [outputSchema, allowEmpty, retries, retryDelay, timeout, estimatedCost, cache];
  return [work.kind, agent.safeName, mapping.inputs.map(shapeOfInput), settings, particularsOf(work)];
}

function particularsOf(work: Work): unknown {
  switch (work.kind) {
    case "call":
      return null;
    case "route":
      return [work.optimize, work.candidates.map(({ learnsAs, agent }) => (learnsAs ?? agent).safeName)];
    case "value":
      return work.expression.source;
    case "approval":
      return [shapeOfInput(work.message), work.choose?.source];
    case "workflow":
      return shapeOfWorkflow(work.plan);
    case "loop":
      return [shapeOfGraph(work.body), shapeOfGuard(work.until), work.maxIterations, work.best?.source];
    default:
      return [
        shapeOfGraph(work.body),
        work.errorPolicy,
        work.maxConcurrency,
        "items" in work && work.items.source,
      ];
  }
}

function shapeOfInput(input: MappedInput): unknown {
  return [input.name, input.kind, input.kind === "with" ? input.value : input.expression.source];
}

function shapeOfGuard(guard: Guard | undefined): unknown {
  return guard && [guard.name, shapeOfHook(guard.hook)];
}

function shapeOfHook(hook: Hook | undefined): unknown {
  return hook && (builtInName(hook.source) ?? hook.source);
}
