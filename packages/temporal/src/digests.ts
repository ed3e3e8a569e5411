import type { ToolMetadata } from "@replicate-agent/engine";
import { mapLeaves } from "@replicate-agent/engine";
import type { Definition, Plan, PlannedGraph, Registries, Target } from "@replicate-agent/engine/internal";
import { definitionOfStep, digestOf } from "@replicate-agent/engine/internal";

// A submitter and its workers must have the same definitions for a run. The digests cover what decides an answer, and
// also the settings that decide what is spent, such as retries and prices. They leave out where a definition is
// written.

/** Two digests of a definition: one without the source of its functions, and one with it. */
export type Digests = readonly [withoutFunctions: string, whole: string];

/**
 * Returns the digests of the workflow, and of each agent and tool that it can reach. Each key is the label by which
 * an error message names that definition.
 */
export function digestsOf(plan: Plan, { agents, tools }: Registries): Record<string, Digests> {
  const { name, inputSchema, output, access } = plan.workflow;
  const digests = {
    [`workflow "${name}"`]: bothDigests([inputSchema, output, access, definitionOfGraph(plan)]),
  };
  const addTool = (tool: ToolMetadata | undefined): void => {
    if (!tool) return;
    const { origin: _origin, inputParser: _parser, ...fields } = tool;
    const { version, access, confirmationRequired } = tool;
    digests[`tool "${tool.name}"`] = bothDigests(
      version === undefined ? fields : [version, access, confirmationRequired],
    );
  };

  // A handler may call any agent by name.
  const callable = plan.callees.some(({ agent, tool }) => agent.handler && !tool) ? agents.list() : [];
  const called = plan.callees.flatMap(({ agent, routedAs = agent, tool }) => (tool ? [] : [agent, routedAs]));
  for (const agent of new Set([...callable, ...called])) {
    const { origin: _origin, inputParser: _parser, description: _description, ...fields } = agent;
    digests[`agent "${agent.safeName}"`] = bothDigests(fields);
    for (const toolName of agent.tools ?? []) addTool(tools.get(toolName));
  }
  for (const tool of new Set(plan.callees.map((target) => target.tool))) addTool(tool);
  return digests;
}

function bothDigests(definition: object): Digests {
  const withoutFunctions = mapLeaves(definition, (leaf) => typeof leaf === "function" || leaf) as object;
  return [digestOf([withoutFunctions]), digestOf([definition])];
}

function definitionOfGraph({ steps }: PlannedGraph): unknown {
  return steps.map((step) => [
    step.id,
    step.incoming.map(({ from, condition, transform }) => [from, Boolean(condition), Boolean(transform)]),
    definitionOfStep(step, describeTarget),
    step.actions.map(({ children }) => children.map(definitionOfGraph)),
    ...(step.saveAs ? [step.saveAs.value] : []),
  ]);
}

/** Describes an agent by its name alone, so that an error can say whether the workflow or the agent differs. */
function describeTarget(target: Target): Definition {
  const {
    agent,
    routedAs = agent,
    mapping,
    outputSchema,
    allowEmpty,
    retries,
    retryDelay,
    timeout,
    estimatedCost,
    cache,
  } = target;
  const inputs = mapping.inputs.map((input) => [
    input.name,
    input.kind,
    input.kind === "with" ? input.value : input.expression.source,
  ]);
  const settings = [outputSchema, allowEmpty, retries, retryDelay, timeout, estimatedCost, cache];
  return [[agent.safeName, routedAs.safeName, inputs, settings]];
}
