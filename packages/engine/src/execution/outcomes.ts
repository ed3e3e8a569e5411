import { errorInfo } from "@replicate-agent/core";
import { AWAITING_APPROVAL } from "../calls/approvals.js";
import type { NonSuccess } from "../calls/outcome.js";
import { outcomeOfError } from "../calls/outcome.js";
import type { ExpressionScope, StepView } from "../compiler/expression-scope.js";
import { evaluate } from "../compiler/expression-scope.js";
import type { Plan, PlannedGraph } from "../compiler/plan.js";
import type { StepValue } from "../compiler/step-value.js";
import { membersOf } from "../compiler/step-value.js";
import { at } from "../workflow/source-location.js";
import type { Position } from "./position.js";

export interface Success extends Partial<Omit<StepValue, "value">> {
  readonly status: "succeeded";
  readonly value: unknown;
  /** The steps inside a group that exposes them, as later steps see them. */
  readonly inner?: Readonly<Record<string, StepView>>;
  readonly cached?: boolean;
}

export interface Skipped {
  readonly status: "skipped";
  readonly reason: string;
  /** The value that the step passes on. If there is none, its own edges carry nothing. */
  readonly passes: StepValue | undefined;
}

export type StepOutcome = Success | NonSuccess | Skipped;

/** A graph's outcomes by index. A step that was never reached has none. */
export type Outcomes = readonly (StepOutcome | undefined)[];

export function isNonSuccess(outcome: StepOutcome | undefined): outcome is NonSuccess {
  return outcome !== undefined && "error" in outcome;
}

export function successOf({ value, trusted, members }: StepValue): Success {
  return { status: "succeeded", value, trusted, members };
}

/** The value that a step sends along its edges. */
export function valueOutOf(outcome: StepOutcome | undefined, step: string): StepValue | undefined {
  if (outcome?.status === "skipped") return outcome.passes;
  if (outcome?.status !== "succeeded") return undefined;
  return { value: outcome.value, trusted: outcome.trusted ?? false, members: outcome.members, step };
}

/**
 * Says why some of these steps did not settle, and gives nothing if all did. A cancellation comes first, then a
 * failure, and then a pause.
 *
 * @param failuresWait A failure counts only once the other steps have finished.
 */
export function nonSuccessOf(
  { cancellation }: Position,
  outcomes: Outcomes,
  failuresWait: boolean = false,
): NonSuccess | undefined {
  const unsettled = outcomes.filter(isNonSuccess);
  const hasUnreached = outcomes.includes(undefined);
  if (unsettled.length === 0 && !hasUnreached) return undefined;

  const { halted, interrupted } = cancellation;
  const halt = halted.aborted ? outcomeOfError(interrupted.reason ?? halted.reason) : undefined;
  if (halt?.error.code === "canceled")
    return unsettled.find(({ error }) => error.code === "canceled") ?? halt;

  const failure = unsettled.find(({ status }) => status === "failed");
  const pauses = unsettled.filter(({ status }) => status === "paused");
  const pause = pauses.find(({ error }) => error.code !== AWAITING_APPROVAL) ?? pauses[0];
  const cutShort = hasUnreached || unsettled.some(({ status }) => status === "canceled") ? halt : undefined;
  return (failuresWait ? (pause ?? cutShort ?? failure) : (failure ?? pause ?? cutShort)) ?? unsettled[0];
}

/** The indexes of the steps that ran, and that have no step after them that ran. */
export function lastSteps(graph: PlannedGraph, ran: (index: number) => boolean): number[] {
  const isFollowed = graph.steps.map(() => false);
  for (const index of graph.ancestry.order.toReversed()) {
    isFollowed[index] =
      graph.topology[index]?.children.some((child) => ran(child) || isFollowed[child]) ?? false;
  }
  return [...isFollowed.keys()].filter((index) => !isFollowed[index] && ran(index));
}

/** The value of a graph whose steps have settled: that of its last step, keyed by id if there are several, or else `start`. */
export function finalValue(graph: PlannedGraph, outcomes: Outcomes, start: StepValue): StepValue {
  const last = lastSteps(graph, (index) => outcomes[index]?.status === "succeeded").map(
    (index) => valueOutOf(outcomes[index], graph.steps[index]?.id as string) as StepValue,
  );
  if (last.length <= 1) return last[0] ?? start;

  const value = Object.fromEntries(last.map((each) => [each.step, each.value]));
  return { value, trusted: false, members: last.flatMap(membersOf), step: last.at(-1)?.step };
}

/** The scope of the step at `index`, which sees its ancestors' outcomes. The index after the last step sees them all. */
export function scopeAt(
  graph: PlannedGraph,
  outcomes: Outcomes,
  index: number,
  around: ExpressionScope,
  previous: StepValue,
): ExpressionScope {
  return {
    ...around,
    previous,
    steps: (ids) => ({ ...around.steps(ids), ...viewsAt(graph, outcomes, index, ids) }),
  };
}

/** The steps of a graph that are seen from an index in it. Those that have no outcome count as skipped. */
export function viewsAt(
  graph: PlannedGraph,
  outcomes: Outcomes,
  index: number,
  ids?: readonly string[],
): Record<string, StepView> {
  return graph.ancestry.views(index, ids, (id, ancestor): StepView => {
    const outcome = outcomes[ancestor];
    const success = outcome?.status === "succeeded" ? outcome : undefined;
    if (graph.steps[ancestor]?.id === id)
      return { output: success ? success.value : null, status: outcome?.status ?? "skipped" };

    const inner = success?.inner ?? {};
    return (Object.hasOwn(inner, id) && inner[id]) || { output: null, status: "skipped" };
  });
}

/** A workflow's outcome, with its `output` expression applied. */
export function outcomeOfWorkflow(
  position: Position,
  plan: Plan,
  outcomes: Outcomes,
  around: ExpressionScope,
): Success | NonSuccess {
  const nonSuccess = nonSuccessOf(position, outcomes);
  if (nonSuccess) return nonSuccess;

  const { output } = plan;
  const last = finalValue(plan, outcomes, around.previous);
  if (!output) return successOf({ ...last, trusted: false });
  try {
    const scope = scopeAt(plan, outcomes, plan.steps.length, around, last);
    return { status: "succeeded", value: at(plan.location, "output", () => evaluate(output, scope)) };
  } catch (error) {
    return { status: "failed", error: { ...errorInfo(error), retryable: false } };
  }
}
