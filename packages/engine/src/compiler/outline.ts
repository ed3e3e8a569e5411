import type { StepOutline } from "../journal/records.js";
import { hashOf } from "../values/hash.js";
import type { PlannedGraph, Work } from "./plan.js";

const outlines = new WeakMap<PlannedGraph, readonly StepOutline[]>();

/** What the journal keeps of an equipped plan. */
export function outlineOf(graph: PlannedGraph): readonly StepOutline[] {
  const outline =
    outlines.get(graph) ??
    graph.steps.map(({ id, incoming, guard, transform, works: [work] }): StepOutline => {
      const { agent, definition } = work.target;
      const body = bodyOf(work);
      return {
        id,
        kind: work.kind,
        label: agent.model ?? agent.safeName,
        parents: incoming.map(({ from }) => from),
        definition: hashOf([
          definition,
          transform?.source,
          guard?.hook?.source ?? guard?.name,
          work.kind === "value" && work.expression.source,
        ]).slice(0, 12),
        ...(body && { steps: outlineOf(body) }),
      };
    });
  outlines.set(graph, outline);
  return outline;
}

export function bodyOf(work: Work): PlannedGraph | undefined {
  return "body" in work ? work.body : "plan" in work ? work.plan : undefined;
}

/** Every step however deep, by its place, such as `scenes/picture`. */
export function byPlace(outline: readonly StepOutline[], prefix: string = ""): Map<string, StepOutline> {
  return new Map(
    outline.flatMap((step) => [
      [prefix + step.id, step],
      ...byPlace(step.steps ?? [], `${prefix}${step.id}/`),
    ]),
  );
}
