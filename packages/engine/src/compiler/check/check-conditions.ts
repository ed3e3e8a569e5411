import { InputError, isRecord } from "@replicate-agent/core";
import type { Site } from "../../workflow/source-location.js";
import { builtInName } from "../../workflow/transforms.js";
import type { Guard } from "../conditions.js";
import { type Flow, isTrue, type Scope } from "../expression-scope.js";
import type { Passage } from "../plan.js";
import { atMost, attempt, observerOf, type Walk } from "./context.js";
import { preview } from "./preview.js";
import { ANYTHING, isOpaque, isPending } from "./samples.js";

/** How sure the far end of an edge is to be reached, and with what. */
export function pastEdge(
  walk: Walk,
  edge: Passage,
  scope: Scope,
): Pick<Walk, "reach"> & { readonly flow: Flow } {
  const beyond = pastGuard(walk, edge.guard, edge.site, scope);
  return { reach: beyond.reach, flow: pastTransform(beyond, edge, scope) };
}

/** The walk beyond a condition. */
export function pastGuard(
  walk: Walk,
  guard: Guard | undefined,
  site: Site,
  scope: Scope,
  part: string = "condition",
): Walk {
  if (!guard) return walk;
  const { expression } = guard;
  if (!expression) {
    noteHook(walk, site, scope, guard.hook.readsSteps);
    return guard.name === "always" ? walk : atMost(walk, "perhaps");
  }
  const verdict = attempt(walk, site, part, (observer) =>
    preview(expression, scope, observer, { otherNames: walk.options.conditionNames }),
  );
  if (typeof verdict === "string" && /^(false|0)$/i.test(verdict.trim())) {
    const advice = "Compare it with text, or make it a boolean in input_schema.";
    const error = new InputError(`${guard.name} is the text "${verdict}", which counts as true. ${advice}`, {
      code: "type_mismatch",
    });
    walk.findings.problem(error, site, walk.reach, [part]);
  }
  if (isPending(verdict)) return atMost(walk, "perhaps");
  return isTrue(verdict) ? walk : atMost(walk, "never");
}

export function pastTransform(walk: Walk, { transform, site }: Passage, scope: Scope): Flow {
  if (!transform) return scope.flow;
  noteHook(walk, site, scope, transform.readsSteps);
  const { value: given, fromPerson } = scope.flow;
  const foreseeable =
    builtInName(transform.source) && !isOpaque(given) && !(isRecord(given) && isPending(given));
  const value = foreseeable
    ? attempt(walk, site, "transform", () => transform.call({ ...scope, flow: { value: given, fromPerson } }))
    : ANYTHING;
  return { value, fromPerson };
}

function noteHook(walk: Walk, site: Site, scope: Scope, readsSteps: boolean): void {
  observerOf(walk, site).readsPrevious();
  if (readsSteps) for (const id of Object.keys(scope.steps())) walk.read.add(id);
}
