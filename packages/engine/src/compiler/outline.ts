import type { StepOutline } from "../journal/outline.js";
import { definitionOfStep, shortDigestOf } from "./digest.js";
import type { PlannedGraph } from "./plan.js";

/** Gives what the journal keeps of a plan: enough to draw it, and to tell later which steps have been edited. */
export function outlineOf(graph: PlannedGraph): StepOutline[] {
  return graph.steps.map((step) => {
    const [{ kind, target, children, links }] = step.actions;
    const { calls, parameters, conditions } = definitionOfStep(step);
    return {
      id: step.id,
      kind: kind.name,
      label: target.agent.model ?? target.agent.safeName,
      parents: step.incoming.map(({ from }) => from),
      definition: shortDigestOf(calls) as string,
      parameters: shortDigestOf(parameters),
      conditions: shortDigestOf(conditions),
      steps: children.length > 0 ? children.flatMap(outlineOf) : undefined,
      links: links.length > 0 ? links : undefined,
    };
  });
}
