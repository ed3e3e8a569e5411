import type { CompiledExpression } from "@replicate-agent/dsl";
import { toData } from "../values/data.js";
import { textOf, textOfGroup } from "../values/text.js";
import { compileExpression } from "../workflow/expressions.js";
import type { Callback, StepResult } from "../workflow/graph.js";
import type { ConditionFunction, TransformRegistry } from "../workflow/transforms.js";
import type { Flow, Scope } from "./expression-scope.js";

/** A user's condition or transform. It is given copies, so that it cannot change what other steps see. */
export interface Hook {
  /** The function as it was written, whose source is part of a step's key. */
  readonly source: (...parameters: never[]) => unknown;
  /** Whether it can see earlier steps, and not only the value. */
  readonly readsSteps: boolean;
  call(scope: Scope, explain?: (reason: string) => void): unknown;
  /** All that it can have read. */
  reads(scope: Scope): unknown;
}

/** A condition, ready to be tested. `name` is what a skipped step's reason calls it. */
export type Guard = { readonly name: string } & (
  | { readonly expression: CompiledExpression; readonly hook?: undefined }
  | { readonly hook: Hook; readonly expression?: undefined }
);

export function guardFor(condition: Callback, registry: TransformRegistry): Guard {
  if (typeof condition !== "string") return { name: "its condition", hook: hookFor(condition) };
  const test = registry.getCondition(condition);
  return test
    ? { name: condition, hook: hookFor(test) }
    : { name: condition, expression: compileExpression(condition) };
}

export function transformFor(transform: Callback, registry: TransformRegistry): Hook {
  return hookFor(typeof transform === "string" ? registry.requireTransform(transform) : transform);
}

function hookFor(callback: Exclude<Callback, string> | ConditionFunction): Hook {
  if (typeof callback === "function") {
    return {
      source: callback,
      readsSteps: false,
      call: ({ flow }, explain = () => {}) => callback(copy(flow.value), explain),
      reads: ({ flow }) => flow.value,
    };
  }
  const { onResult } = callback;
  // `length` leaves out a second parameter that has a default or is a rest.
  const readsSteps =
    onResult.length > 1 || /^[^)>]*(,|\.\.\.)|\barguments\b|\[native code\]/.test(String(onResult));
  return {
    source: onResult,
    readsSteps,
    call: (scope) =>
      onResult(previousOf(scope.flow), {
        input: copy(scope.input),
        get steps() {
          return stepsOf(scope);
        },
      }),
    reads: (scope) => (readsSteps ? [scope.flow.value, scope.input, scope.steps()] : scope.flow.value),
  };
}

function previousOf(flow: Flow): StepResult {
  return { id: flow.step ?? "input", status: "succeeded", value: copy(flow.value), text: textOfGroup(flow) };
}

function stepsOf(scope: Scope): Record<string, StepResult> {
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
