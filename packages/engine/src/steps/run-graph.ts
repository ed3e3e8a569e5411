import type { Flow, Scope, StepView } from "../dataflow/scope.js";
import type { Plan, PlannedStep } from "../plan/plan.js";
import { schedule, type Verdict } from "../scheduler/schedule.js";
import type { RunContext, StepOutcome } from "./context.js";
import { runStep } from "./run-step.js";

/** By position. A step that was never reached has none. */
export type Outcomes = readonly (StepOutcome | undefined)[];

/** Called when a step has succeeded or been skipped, before its children start. It may put another outcome in place. */
export type AfterStep = (step: PlannedStep, outcome: StepOutcome) => Promise<StepOutcome>;

/** Joins the scheduler, which decides, to the step runner, which acts. */
export async function runGraph(
  run: RunContext,
  plan: Plan,
  input: unknown,
  afterStep?: AfterStep,
): Promise<Outcomes> {
  const outcomes: (StepOutcome | undefined)[] = plan.steps.map(() => undefined);
  const start = { value: input, fromPerson: true };

  await schedule(plan.topology, async (position): Promise<Verdict> => {
    if (run.stops.halted.aborted) return "halt";
    const step = plan.steps[position] as PlannedStep;
    let outcome = await runStep(run, step, {
      flows: step.incoming.map(({ parent }) => flowOutOf(outcomes[parent])),
      start,
      scope: (flow) => scopeAt(plan, outcomes, position, input, flow),
    });
    if (afterStep && isSettled(outcome)) outcome = await afterStep(step, outcome);
    outcomes[position] = outcome;
    if (isSettled(outcome)) return "settled";
    run.stops.haltNewWork();
    return "halt";
  });
  return outcomes;
}

export function isSettled(outcome: StepOutcome | undefined): boolean {
  return outcome?.status === "succeeded" || outcome?.status === "skipped";
}

export function scopeAt(plan: Plan, outcomes: Outcomes, position: number, input: unknown, flow: Flow): Scope {
  const view = (outcome: StepOutcome | undefined): StepView => ({
    output: outcome?.status === "succeeded" ? outcome.value : null,
    status: outcome?.status ?? "skipped",
  });
  return {
    input,
    flow,
    steps: (ids) =>
      Object.fromEntries(
        plan.ancestry.visible(position, ids).map(([id, ancestor]) => [id, view(outcomes[ancestor])]),
      ),
  };
}

function flowOutOf(outcome: StepOutcome | undefined): Flow | undefined {
  if (outcome?.status === "succeeded") return { value: outcome.value, fromPerson: false };
  return outcome?.status === "skipped" ? outcome.passes : undefined;
}
