import { errorInfo } from "@replicate-agent/core";
import { AWAITING_APPROVAL } from "../calls/approvals.js";
import { stopped } from "../calls/call.js";
import { evaluate, type Flow, type Scope } from "../compiler/expression-scope.js";
import type { Plan, PlannedGraph } from "../compiler/plan.js";
import { at } from "../workflow/source-location.js";
import { isStop, type RunContext, type StepOutcome, type Stop, type Success } from "./position.js";
import { flowOutOf, type Outcomes, scopeAt } from "./run-graph.js";

/**
 * Why some of these did not settle, or `undefined` if all did. A cancellation comes first, then a failure, then a pause.
 *
 * @param failuresWait Whether a failure counts only once the others have finished.
 */
export function stopOf(
  { stops }: RunContext,
  outcomes: Outcomes,
  failuresWait: boolean = false,
): Stop | undefined {
  const stoppedOnes = outcomes.filter(isStop);
  const unreached = outcomes.includes(undefined);
  if (stoppedOnes.length === 0 && !unreached) return undefined;
  const first = (test: (stop: Stop) => boolean): Stop | undefined => stoppedOnes.find(test);
  const halt = stops.isHalted
    ? (stopped(stops.interrupted.reason ?? stops.halted.reason) as Stop)
    : undefined;
  if (halt?.error.code === "canceled") return first(({ error }) => error.code === "canceled") ?? halt;
  const failure = first(({ status }) => status === "failed");
  const pause =
    first(({ status, error }) => status === "paused" && error.code !== AWAITING_APPROVAL) ??
    first(({ status }) => status === "paused");
  const cutShort = unreached || first(({ status }) => status === "canceled") ? halt : undefined;
  return (failuresWait ? (pause ?? cutShort ?? failure) : (failure ?? pause ?? cutShort)) ?? stoppedOnes[0];
}

/** The steps that ran and have none after them that ran. */
export function lastSteps(graph: PlannedGraph, ran: (position: number) => boolean): number[] {
  if (graph.shape === "sequence")
    return [graph.steps.findLastIndex((_, position) => ran(position))].filter((position) => position >= 0);
  const followed = graph.steps.map(() => false);
  for (const position of graph.ancestry.order.toReversed()) {
    followed[position] =
      graph.topology[position]?.children.some((child) => ran(child) || followed[child]) ?? false;
  }
  return [...followed.keys()].filter((position) => !followed[position] && ran(position));
}

/** What a graph whose steps have settled gives: the last value, keyed by id if there are several, else what came in. */
export function finalFlow(graph: PlannedGraph, outcomes: Outcomes, start: Flow): Flow {
  const flows = lastSteps(graph, (position) => outcomes[position]?.status === "succeeded").map(
    (position) => flowOutOf(outcomes[position], graph.steps[position]?.id as string) as Flow,
  );
  if (flows.length <= 1) return flows[0] ?? start;
  const value = Object.fromEntries(flows.map((flow) => [flow.step, flow.value]));
  return { value, fromPerson: false, members: flows.flatMap(membersOf), step: flows.at(-1)?.step };
}

export function membersOf({ members, value }: Pick<Flow, "members" | "value">): readonly unknown[] {
  return members ?? [value];
}

export function successOf({ value, fromPerson, members }: Flow): Success {
  return { status: "succeeded", value, fromPerson, members };
}

/** A workflow's outcome, with its `output` expression applied. */
export function concludeWorkflow(
  run: RunContext,
  plan: Plan,
  outcomes: Outcomes,
  around: Scope,
): Exclude<StepOutcome, { status: "skipped" }> {
  const stop = stopOf(run, outcomes);
  if (stop) return stop;
  const { output } = plan;
  const flow = finalFlow(plan, outcomes, around.flow);
  if (!output) return successOf({ ...flow, fromPerson: false });
  try {
    const scope = scopeAt(plan, outcomes, plan.steps.length, around, flow);
    return { status: "succeeded", value: at(plan.site, "output", () => evaluate(output, scope)) };
  } catch (error) {
    return { status: "failed", error: { ...errorInfo(error), retryable: false } };
  }
}
