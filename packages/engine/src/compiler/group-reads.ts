import { isPlainObject } from "@replicate-agent/core";
import type { CompiledExpression } from "@replicate-agent/dsl";
import type { UserFunction } from "./conditions.js";
import type { ExpressionScope } from "./expression-scope.js";
import { valuesRead } from "./expression-scope.js";
import type { PlannedAction } from "./plan.js";

/** Gives the values around a group that its options, or the steps inside it, may read. */
export function valuesReadWithin(
  { kind, parameters, children }: PlannedAction,
  scope: ExpressionScope,
): unknown[] {
  // A called workflow sees only its own input.
  if (kind.name === "workflow") return [];
  const inner = children
    .flatMap(({ steps }) => steps)
    .flatMap(({ conditions, transforms, actions }) => [
      ...valuesReadBy(
        [conditions, transforms, actions.map(({ target }) => target.mapping.expressions)],
        scope,
      ),
      ...actions.flatMap((action) => valuesReadWithin(action, scope)),
    ]);
  return [...valuesReadBy(parameters, scope), ...inner];
}

function valuesReadBy(part: unknown, scope: ExpressionScope): unknown[] {
  if (typeof part === "function" && "references" in part) {
    const expression = part as CompiledExpression;
    // Reading a secret that is not set would throw.
    return expression.references.some(([name]) => name === "secrets") ? [] : valuesRead([expression], scope);
  }
  if (isPlainObject(part) && "readsSteps" in part) return [(part as unknown as UserFunction).reads(scope)];
  const parts = Array.isArray(part) || isPlainObject(part) ? Object.values(part) : [];
  return parts.flatMap((each) => valuesReadBy(each, scope));
}
