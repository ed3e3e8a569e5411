import type { NonSuccess } from "../../../calls/outcome.js";
import { outcomeOfError } from "../../../calls/outcome.js";
import { accept } from "../../../calls/replies/accept.js";
import { checkTarget } from "../../../compiler/check/check-target.js";
import type { CheckContext, Preview } from "../../../compiler/check/context.js";
import { previewOf } from "../../../compiler/check/context.js";
import { ANYTHING, sampleOf } from "../../../compiler/check/samples.js";
import type { ExpressionScope } from "../../../compiler/expression-scope.js";
import type { BoundInput } from "../../../compiler/inputs/bind-input.js";
import type { PlannedAction } from "../../../compiler/plan.js";
import type { Target } from "../../../compiler/target.js";
import { hasCode } from "../../../values/errors.js";
import type { KindName } from "../../../workflow/declaration.js";
import { definitionError } from "../../definition-error.js";
import type { StepKind } from "../../kind.js";
import type { Success } from "../../outcomes.js";
import type { Position } from "../../position.js";
import { inside } from "../../position.js";
import type { StepExecution } from "../../step-execution.js";

/** A step that is being checked. `scope.previous` is what its mapping has made of the previous value. */
export interface CheckedStep {
  readonly path: string;
  readonly scope: ExpressionScope;
  /** Its prefix is that of the steps inside. */
  readonly context: CheckContext;
  /** The step's mapped input, if it has a mapping whose result can be foreseen. */
  readonly bound: BoundInput | undefined;
}

/** A step that is being run. `scope.previous` is what its transforms and mapping have made of the previous value. */
export interface RunningStep {
  readonly path: string;
  readonly scope: ExpressionScope;
  /** The position inside the step. */
  readonly position: Position;
  readonly execution: StepExecution;
}

export interface ControlFlowKind<Kind extends KindName, Parameters extends object>
  extends Omit<StepKind<Kind, Parameters>, "check" | "run"> {
  check(action: PlannedAction<Parameters>, step: CheckedStep): Preview;
  /** What this throws is taken for an error in the workflow, which no retry or fallback follows. */
  run(action: PlannedAction<Parameters>, step: RunningStep): Promise<Success | NonSuccess>;
}

/** Completes a kind of step that calls nothing itself. It applies the step's mapping before it, and its output schema after it. */
export function controlFlowKind<Kind extends KindName, Parameters extends object>(
  kind: ControlFlowKind<Kind, Parameters>,
): StepKind<Kind, Parameters> {
  return {
    ...kind,

    check(action, path, arriving, outer) {
      const { target } = action;
      const context = { ...outer, prefix: `${path}/` };
      const bound = takesValueAsItIs(target) ? undefined : checkTarget(target, arriving, context);
      const mapped = { value: bound?.value ?? ANYTHING, trusted: bound?.trusted ?? false };
      const scope = takesValueAsItIs(target) ? arriving : { ...arriving, previous: mapped };

      const expected = kind.check(action, { path, scope, context, bound });
      return target.outputSchema
        ? { ...previewOf(sampleOf(target.outputSchema)), views: expected.views }
        : expected;
    },

    async run(action, { position, execution }) {
      const { target } = action;
      const { path } = execution;
      try {
        await execution.recordInputs(target);
        const scope = await mappedScope(execution, target);
        const outcome = await kind.run(action, {
          path,
          scope,
          position: inside(position, path, target),
          execution,
        });
        return { outcome: withOutputSchema(target, outcome), target };
      } catch (error) {
        const outcome = outcomeOfError(error);
        if (outcome.status !== "failed" || hasCode(error, "rejected_by_person")) return { outcome, target };
        return {
          outcome: { status: "failed", error: definitionError(error, target.location) },
          target,
          final: true,
        };
      }
    },
  };
}

export function takesValueAsItIs({ mapping, agent }: Target): boolean {
  return mapping.inputs.length === 0 && !agent.inputSchema;
}

async function mappedScope(execution: StepExecution, target: Target): Promise<ExpressionScope> {
  const scope = await execution.scope();
  if (target.mapping.inputs.length === 0) return scope;
  const { value, trusted } = await execution.boundInput(target);
  return { ...scope, previous: { value, trusted } };
}

function withOutputSchema(target: Target, outcome: Success | NonSuccess): Success | NonSuccess {
  if (outcome.status !== "succeeded" || !target.outputSchema) return outcome;
  const accepted = accept(target, outcome.value);
  // A retry cannot help, since the steps inside would only replay the same value.
  if (accepted.status !== "succeeded") return { ...accepted, error: { ...accepted.error, retryable: false } };
  return accepted.value === outcome.value ? outcome : { ...accepted, inner: outcome.inner };
}
