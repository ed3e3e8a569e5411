import type { ExpressionScope } from "../compiler/expression-scope.js";
import type { Plan } from "../compiler/plan.js";
import type { Outcomes, StepOutcome } from "../execution/outcomes.js";
import { lastSteps, outcomeOfWorkflow } from "../execution/outcomes.js";
import type { Position } from "../execution/position.js";
import { byPath } from "../journal/step-path.js";
import { textOfGroup } from "../values/text.js";
import type { RunResult, StepResult } from "../workflow/running/result.js";

export type Ending = Omit<RunResult, "id" | "cost" | "offline">;

/** Works out how a run ended from the outcomes of its steps. */
export function endingOf(
  position: Position,
  plan: Plan,
  around: ExpressionScope,
  outcomes: Outcomes,
): Ending {
  const results = plan.steps.map(({ id }, index) => resultOf(id, outcomes[index]));
  const steps = results.filter((result) => result !== undefined);
  const skipped: { id: string; reason: string }[] = [];
  outcomes.forEach((outcome, index) => {
    if (outcome?.status === "skipped")
      skipped.push({ id: plan.steps[index]?.id as string, reason: outcome.reason });
  });

  const last = results[lastSteps(plan, (index) => results[index] !== undefined).at(-1) ?? -1];
  const id = last?.id ?? (plan.steps.at(-1)?.id as string);
  const outcome = outcomeOfWorkflow(position, plan, outcomes, around);
  if (outcome.status === "succeeded") {
    const output = {
      ...(resultOf(id, outcome) as StepResult),
      status: last || plan.output ? "succeeded" : "skipped",
    } as const;
    return { status: "succeeded", output, steps, skipped, stoppedEarly: false };
  }

  const { status, error } = outcome;
  const stoppingStep = results[outcomes.indexOf(outcome)];
  const output =
    stoppingStep ?? (status !== "failed" && last ? last : { id, status, value: null, text: "", error });
  const { waiting } = position.run.approvals;
  const stoppedEarly = status === "failed" && stoppingStep !== undefined;
  return {
    status,
    output,
    steps,
    skipped,
    stoppedEarly,
    error,
    ...(waiting.length > 0 && { approvals: waiting.toSorted(byPath) }),
  };
}

function resultOf(id: string, outcome: StepOutcome | undefined): StepResult | undefined {
  if (!outcome || outcome.status === "skipped") return undefined;
  if (outcome.status === "succeeded")
    return { id, status: "succeeded", value: outcome.value, text: textOfGroup(outcome) };
  const { status, error } = outcome;
  return error.code === "halted" ? undefined : { id, status, value: null, text: "", error };
}
