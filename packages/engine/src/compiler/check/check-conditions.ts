import { InputError, isRecord } from "@replicate-agent/core";
import type { SourceLocation } from "../../workflow/source-location.js";
import { builtInName } from "../../workflow/transforms.js";
import type { PlannedCondition } from "../conditions.js";
import { type ExpressionScope, isTrue } from "../expression-scope.js";
import type { ConditionAndTransform } from "../plan.js";
import type { StepValue } from "../step-value.js";
import { atMost, type CheckContext, checkPart, observerOf } from "./context.js";
import { preview } from "./preview.js";
import { ANYTHING, isOpaque, isPending } from "./samples.js";

/**
 * Checks a condition, and gives the context for what follows it, with `reach` lowered if the condition may be false.
 */
export function pastCondition(
  context: CheckContext,
  condition: PlannedCondition | undefined,
  location: SourceLocation,
  scope: ExpressionScope,
  part: string = "condition",
): CheckContext {
  if (!condition) return context;

  const { expression } = condition;
  if (!expression) {
    noteCallbackReads(context, location, scope, condition.test.readsSteps);
    return condition.name === "always" ? context : atMost(context, "perhaps");
  }

  const value = checkPart(context, location, part, (observer) =>
    preview(expression, scope, observer, { otherNames: context.options.conditionNames }),
  );
  if (typeof value === "string" && /^(false|0)$/i.test(value.trim())) {
    const advice = "Compare it with text, or make it a boolean in input_schema.";
    const error = new InputError(
      `${condition.name} is the text "${value}", which counts as true. ${advice}`,
      {
        code: "type_mismatch",
      },
    );
    context.findings.problem(error, location, context.reach, [part]);
  }

  if (isPending(value)) return atMost(context, "perhaps");
  return isTrue(value) ? context : atMost(context, "never");
}

export function pastTransform(
  context: CheckContext,
  { transform, location }: ConditionAndTransform,
  scope: ExpressionScope,
): StepValue {
  if (!transform) return scope.previous;
  noteCallbackReads(context, location, scope, transform.readsSteps);
  const { value: given, trusted } = scope.previous;
  const isPredictable =
    builtInName(transform.source) && !isOpaque(given) && !(isRecord(given) && isPending(given));
  const value = isPredictable
    ? checkPart(context, location, "transform", () =>
        transform.call({ ...scope, previous: { value: given, trusted } }),
      )
    : ANYTHING;
  return { value, trusted };
}

function noteCallbackReads(
  context: CheckContext,
  location: SourceLocation,
  scope: ExpressionScope,
  readsSteps: boolean,
): void {
  observerOf(context, location).readsPrevious();
  if (readsSteps) for (const id of Object.keys(scope.steps())) context.read.add(id);
}
