import { isText } from "@replicate-agent/core/internal";
import type { CompiledExpression } from "@replicate-agent/dsl";
import { toData } from "../values/data.js";
import { textOf, textOfGroup } from "../values/text.js";
import { compileExpression } from "../workflow/expressions.js";
import type { Callback } from "../workflow/graph.js";
import type { StepResult } from "../workflow/running/result.js";
import type { ConditionFunction, TransformRegistry } from "../workflow/transforms.js";
import type { ExpressionScope } from "./expression-scope.js";
import { valuesRead } from "./expression-scope.js";
import type { StepValue } from "./step-value.js";

/** A user's condition or transform. It is given copies, so that it cannot change what other steps see. */
export interface UserFunction {
  /** The function as it was written. Its source text is part of a step's key. */
  readonly source: (...parameters: never[]) => unknown;
  /** Whether it can see earlier steps, and not only the previous value. */
  readonly readsSteps: boolean;
  call(scope: ExpressionScope, explain?: (reason: string) => void): unknown;
  /** Gives every value that the function can read. */
  reads(scope: ExpressionScope): unknown;
}

/** A condition that is ready to be tested. */
export type PlannedCondition = {
  /** What the reason of a skipped step calls the condition. */
  readonly name: string;
  /** The expression or the function, as it was written. */
  readonly source: unknown;
} & (
  | { readonly expression: CompiledExpression; readonly test?: undefined }
  | { readonly test: UserFunction; readonly expression?: undefined }
);

export function planCondition(condition: Callback, registry: TransformRegistry): PlannedCondition {
  const written = isText(condition) ? (registry.getCondition(condition) ?? condition) : condition;
  const name = isText(condition) ? condition : "its condition";
  if (isText(written)) return { name, source: written, expression: compileExpression(written) };

  const test = wrapFunction(written);
  return { name, source: test.source, test };
}

export function planTransform(transform: Callback, registry: TransformRegistry): UserFunction {
  return wrapFunction(isText(transform) ? registry.requireTransform(transform) : transform);
}

/** Gives a condition with the values that it reads, for the key under which its result is journalled. */
export function readingOf({ name, expression, test }: PlannedCondition, scope: ExpressionScope): unknown {
  return expression ? [name, valuesRead([expression], scope)] : [test.source, test.reads(scope)];
}

function wrapFunction(callback: Exclude<Callback, string> | ConditionFunction): UserFunction {
  if (typeof callback === "function") {
    return {
      source: callback,
      readsSteps: false,
      call: ({ previous }, explain = () => {}) => callback(copy(previous.value), explain),
      reads: ({ previous }) => previous.value,
    };
  }

  const { onResult } = callback;
  // `length` leaves out a second parameter that has a default or is a rest parameter.
  const readsSteps =
    onResult.length > 1 || /^[^)>]*(,|\.\.\.)|\barguments\b|\[native code\]/.test(String(onResult));
  return {
    source: onResult,
    readsSteps,
    call: (scope) =>
      onResult(previousResult(scope.previous), {
        input: copy(scope.input),
        get steps() {
          return stepResults(scope);
        },
      }),
    reads: (scope) =>
      readsSteps ? [scope.previous.value, scope.input, scope.steps()] : scope.previous.value,
  };
}

function previousResult(previous: StepValue): StepResult {
  return {
    id: previous.step ?? "input",
    status: "succeeded",
    value: copy(previous.value),
    text: textOfGroup(previous),
  };
}

function stepResults(scope: ExpressionScope): Record<string, StepResult> {
  return Object.fromEntries(
    Object.entries(scope.steps()).map(([id, { output, status }]) => [
      id,
      { id, status: status as StepResult["status"], value: copy(output), text: textOf(output) },
    ]),
  );
}

function copy(value: unknown): unknown {
  return toData(value, "The value");
}
