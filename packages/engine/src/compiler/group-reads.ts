import { isPlainObject } from "@replicate-agent/core";
import type { CompiledExpression } from "@replicate-agent/dsl";
import type { PlannedAction } from "./plan.js";

/**
 * Gives the expressions by which a group and the steps inside it may read the values around the group. Those that read
 * a secret are left out, since it may not be set.
 */
export function expressionsWithin(group: PlannedAction): CompiledExpression[] {
  return allWithin(group).filter(({ references }) => !references.some(([name]) => name === "secrets"));
}

function allWithin({ kind, parameters, children }: PlannedAction): CompiledExpression[] {
  // A called workflow sees only its own input.
  if (kind.name === "workflow") return [];
  const steps = children.flatMap((graph) => graph.steps);
  const actions = steps.flatMap((step) => step.actions);
  return [
    ...expressionsIn([parameters, steps.map(({ conditions }) => conditions)]),
    ...actions.flatMap((action) => [...action.target.mapping.expressions, ...allWithin(action)]),
  ];
}

function expressionsIn(part: unknown): CompiledExpression[] {
  if (typeof part === "function") return "references" in part ? [part as CompiledExpression] : [];
  return Array.isArray(part) || isPlainObject(part) ? Object.values(part).flatMap(expressionsIn) : [];
}
