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

/** The walk beyond a condition. */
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
    noteHook(context, location, scope, condition.test.readsSteps);
    return condition.name === "always" ? context : atMost(context, "perhaps");
  }
  const verdict = checkPart(context, location, part, (observer) =>
    preview(expression, scope, observer, { otherNames: context.options.conditionNames }),
  );
  if (typeof verdict === "string" && /^(false|0)$/i.test(verdict.trim())) {
    const advice = "Compare it with text, or make it a boolean in input_schema.";
    const error = new InputError(
      `${condition.name} is the text "${verdict}", which counts as true. ${advice}`,
      {
        code: "type_mismatch",
      },
    );
    context.findings.problem(error, location, context.reach, [part]);
  }
  if (isPending(verdict)) return atMost(context, "perhaps");
  return isTrue(verdict) ? context : atMost(context, "never");
}

export function pastTransform(
  context: CheckContext,
  { transform, location }: ConditionAndTransform,
  scope: ExpressionScope,
): StepValue {
  if (!transform) return scope.previous;
  noteHook(context, location, scope, transform.readsSteps);
  const { value: given, trusted } = scope.previous;
  const foreseeable =
    builtInName(transform.source) && !isOpaque(given) && !(isRecord(given) && isPending(given));
  const value = foreseeable
    ? checkPart(context, location, "transform", () =>
        transform.call({ ...scope, previous: { value: given, trusted } }),
      )
    : ANYTHING;
  return { value, trusted };
}

function noteHook(
  context: CheckContext,
  location: SourceLocation,
  scope: ExpressionScope,
  readsSteps: boolean,
): void {
  observerOf(context, location).readsPrevious();
  if (readsSteps) for (const id of Object.keys(scope.steps())) context.read.add(id);
}
