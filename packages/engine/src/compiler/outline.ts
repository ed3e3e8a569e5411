import type { StepOutline } from "../journal/outline.js";
import { definitionOfStep, shortDigestOf } from "./digest.js";
import type { PlannedAction, PlannedGraph, PlannedStep } from "./plan.js";

/** Gives what the journal keeps of a plan: enough to draw it, and to tell later which steps have been edited. */
export function outlineOf(graph: PlannedGraph): StepOutline[] {
  return graph.steps.map((step) => {
    const [own] = step.actions;
    const { kind, target, links } = own;
    const { calls, parameters, conditions } = definitionOfStep(step);
    return {
      id: step.id,
      hasDefaultId: step.hasDefaultId,
      kind: kind.name,
      label: target.agentTemplate ?? target.agent.model ?? target.agent.safeName,
      parents: step.incoming.map(({ from }) => from),
      reads: stepsNamedBy(own),
      ...definitionDigests(step, shortDigestOf(calls) as string),
      parameters: shortDigestOf(parameters),
      conditions: shortDigestOf(conditions),
      saveAs: step.saveAs?.value as string | undefined,
      steps: stepsInside(own),
      links: links.length > 0 ? links : undefined,
    };
  });
}

function stepsNamedBy({ target }: PlannedAction): string[] | undefined {
  const references = target.mapping.expressions.flatMap((expression) => expression.references);
  const ids = references.flatMap(([name, id]) => (name === "steps" && id !== undefined ? [id] : []));
  return ids.length > 0 ? [...new Set(ids)] : undefined;
}

/** A step whose agent a matrix chooses has a digest for each agent, so that adding an agent edits no other cell. */
function definitionDigests(
  { actions }: PlannedStep,
  digest: string,
): Pick<StepOutline, "definition" | "agents"> {
  const templates = actions.map(({ target }) => target.agentTemplate);
  if (!templates.some(Boolean)) return { definition: digest };
  const names = actions.flatMap(({ target }) => (target.agentTemplate ? [target.agent.safeName] : []));
  return { definition: shortDigestOf([templates]) as string, agents: { [names.join(" ")]: digest } };
}

function stepsInside({ kind, children }: PlannedAction): StepOutline[] | undefined {
  if (children.length === 0) return undefined;
  return kind.hasVariants ? children.map(outlineOf).reduce(withAgentsOf) : children.flatMap(outlineOf);
}

/** Adds to an outline the agents of another variant of the same graph. */
function withAgentsOf(outline: readonly StepOutline[], variant: readonly StepOutline[]): StepOutline[] {
  return outline.map((step, index) => {
    const { agents, steps = [] } = variant[index] as StepOutline;
    return {
      ...step,
      ...(agents && { agents: { ...step.agents, ...agents } }),
      steps: step.steps && withAgentsOf(step.steps, steps),
    };
  });
}
