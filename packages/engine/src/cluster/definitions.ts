import type { AgentMetadata, ToolMetadata } from "@replicate-agent/core";
import type { MappedInput } from "../dataflow/compile.js";
import { builtInName } from "../definition/transforms.js";
import type { Guard, Hook } from "../plan/hooks.js";
import { agentDefinition } from "../plan/target.js";
import type { Plan, PlannedGraph, Registries, Work } from "../plan/types.js";
import { hashOf } from "../values/hash.js";

/**
 * A hash of the workflow and of each agent and tool that it can reach, by label. Where things are written is left
 * out, and so is the engine's own code, which differs from one bundle to another.
 */
export function definitionsOf(plan: Plan, { agents, tools }: Registries): Record<string, string> {
  const definitions = { [`workflow "${plan.workflow.name}"`]: hashOf(shapeOfWorkflow(plan)) };
  const addTool = (tool: ToolMetadata | undefined): void => {
    if (tool) definitions[`tool "${tool.name}"`] = hashOfTool(tool);
  };
  // A handler may call any agent by name.
  const callable = plan.callees.some(({ agent, tool }) => agent.handler && !tool) ? agents.list() : [];
  for (const agent of [
    ...callable,
    ...plan.callees.flatMap(({ agent, learnsAs = agent, tool }) => (tool ? [] : [agent, learnsAs])),
  ]) {
    definitions[`agent "${agent.safeName}"`] = hashOfAgent(agent);
    for (const name of agent.tools ?? []) addTool(tools.get(name));
  }
  for (const { tool } of plan.callees) addTool(tool);
  return definitions;
}

function hashOfAgent(agent: AgentMetadata): string {
  const {
    tags,
    price,
    estimatedCost,
    timeout,
    outputSchema,
    tools,
    skills,
    mcpServers,
    maxIterations,
    access,
  } = agent;
  return hashOf([
    agentDefinition(agent),
    tags,
    price,
    estimatedCost,
    timeout,
    outputSchema,
    tools,
    skills,
    mcpServers,
    maxIterations,
    access,
  ]);
}

function hashOfTool({
  description,
  inputSchema,
  confirmationRequired,
  access,
  handler,
}: ToolMetadata): string {
  return hashOf([description, inputSchema, confirmationRequired, access, handler]);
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
  const { agent, mapping, outputSchema, retries, retryDelay, timeout, estimatedCost, cache } = work.target;
  const settings = [outputSchema, retries, retryDelay, timeout, estimatedCost, cache];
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
