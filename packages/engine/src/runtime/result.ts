import { type ErrorInfo, errorInfo } from "@replicate-agent/core";
import { stopped } from "../calls/call.js";
import { evaluate } from "../dataflow/scope.js";
import { at } from "../definition/site.js";
import { levelsOf } from "../definition/topology.js";
import type { Plan } from "../plan/plan.js";
import type { RunContext, StepOutcome } from "../steps/context.js";
import { isSettled, type Outcomes, scopeAt } from "../steps/run-graph.js";
import { textOf } from "../values/text.js";
import type { RunResult, StepResult } from "./types.js";

export type Ending = Pick<RunResult, "status" | "output" | "steps" | "skipped" | "stoppedEarly" | "error">;

/** How a run ended, from how its steps did. */
export function endingOf(run: RunContext, plan: Plan, input: unknown, outcomes: Outcomes): Ending {
  const results = plan.steps.map(({ id }, position) => resultOf(id, outcomes[position]));
  const steps = results.filter((result) => result !== undefined);
  const skipped = plan.steps.flatMap(({ id }, position) => {
    const outcome = outcomes[position];
    return outcome?.status === "skipped" ? [{ id, reason: outcome.reason }] : [];
  });
  const last = outputOf(plan, results, input);
  const stop = outcomes.every(isSettled) ? undefined : stopOf(run, steps);
  if (stop) {
    const { status, error, step = last } = stop;
    return { status, output: step, steps, skipped, stoppedEarly: status === "failed", error };
  }
  const ending = { status: "succeeded", output: last, steps, skipped, stoppedEarly: false } as const;
  const { output } = plan;
  if (!output) return ending;
  try {
    const scope = scopeAt(plan, outcomes, plan.steps.length, input, { value: last.value, fromPerson: false });
    const value = at(plan.site, "output", () => evaluate(output, scope));
    return { ...ending, output: { id: last.id, status: "succeeded", value, text: textOf(value) } };
  } catch (thrown) {
    const error = { ...errorInfo(thrown), retryable: false };
    return {
      ...ending,
      status: "failed",
      output: { id: last.id, status: "failed", value: null, text: "", error },
      error,
    };
  }
}

function resultOf(id: string, outcome: StepOutcome | undefined): StepResult | undefined {
  if (!outcome || outcome.status === "skipped") return undefined;
  if (outcome.status === "succeeded")
    return { id, status: "succeeded", value: outcome.value, text: textOf(outcome.value) };
  const { status, error } = outcome;
  return error.code === "halted" ? undefined : { id, status, value: null, text: "", error };
}

/** The step that ran and has none after it that ran; keyed by id if there are several. */
function outputOf(plan: Plan, results: readonly (StepResult | undefined)[], input: unknown): StepResult {
  const followed: boolean[] = [];
  for (const position of levelsOf(plan.topology).flat().reverse()) {
    followed[position] =
      plan.topology[position]?.children.some((child) => results[child] || followed[child]) ?? false;
  }
  const ends = results.filter(
    (result, position): result is StepResult => result !== undefined && !followed[position],
  );
  const last = ends.at(-1);
  if (!last)
    return { id: plan.steps.at(-1)?.id as string, status: "skipped", value: input, text: textOf(input) };
  if (ends.length === 1) return last;
  const value = Object.fromEntries(ends.map((end) => [end.id, end.value]));
  return { ...last, value, text: ends.map((end) => end.text).join("\n") };
}

/** A cancellation outranks a failure, which outranks a pause. */
function stopOf(
  { stops }: RunContext,
  steps: readonly StepResult[],
): { status: "failed" | "paused" | "canceled"; error: ErrorInfo; step?: StepResult } {
  const first = (status: string): StepResult | undefined => steps.find((step) => step.status === status);
  const interruption = stopped(stops.interrupted.reason ?? stops.halted.reason);
  if (stops.interrupted.aborted && interruption.status === "canceled")
    return { ...interruption, step: first("canceled") };
  const step = first("failed") ?? first("paused");
  if (step?.error) return { status: step.status as "failed" | "paused", error: step.error, step };
  return { status: "paused", error: errorInfo(stops.halted.reason) };
}
