import { AWAITING_APPROVAL } from "../calls/approvals.js";
import type { ExpressionScope } from "../compiler/expression-scope.js";
import type { PlannedGraph, PlannedStep } from "../compiler/plan.js";
import type { StepValue } from "../compiler/step-value.js";
import { mergeValues } from "../compiler/step-value.js";
import type { Outcomes, StepOutcome } from "./outcomes.js";
import { isNonSuccess, scopeAt, valueOutOf } from "./outcomes.js";
import type { Position } from "./position.js";
import { runStep } from "./run-step.js";
import { noteSavedName } from "./save-as.js";
import type { Verdict } from "./scheduler.js";

export interface GraphOptions {
  /** The most steps to run at once. */
  readonly limit?: number | undefined;
  /** Gives each step a position of its own, so that its failure halts no other step. */
  readonly positionOf?: ((position: Position, index: number) => Position) | undefined;
  /** It is called when a step has succeeded or been skipped, before its children start, and may replace the outcome. */
  readonly afterStep?: ((step: PlannedStep, outcome: StepOutcome) => Promise<StepOutcome>) | undefined;
}

/** Runs a graph by joining the scheduler, which decides what is ready, to `runStep`. Steps without parents get `around.previous`. */
export async function runGraph(
  position: Position,
  graph: PlannedGraph,
  around: ExpressionScope,
  { limit, positionOf, afterStep }: GraphOptions = {},
): Promise<Outcomes> {
  const { steps, topology } = graph;
  const outcomes: (StepOutcome | undefined)[] = steps.map(() => undefined);

  const runNode = async (from: Position, index: number): Promise<Verdict> => {
    const step = steps[index] as PlannedStep;
    const own = positionOf?.(from, index) ?? from;
    const edges = step.incoming.map((edge) => valueOutOf(outcomes[edge.parent], edge.from));
    const scope = (previous: StepValue): ExpressionScope => scopeAt(graph, outcomes, index, around, previous);
    let outcome = await runStep(own, step, { edges, start: around.previous, scope });
    if (outcome.status === "succeeded") {
      noteSavedName(own.run, own.prefix + step.id, step, () =>
        scope(edges.length > 0 ? mergeValues(step.incoming, edges) : around.previous),
      );
    }
    if (afterStep && !isNonSuccess(outcome)) outcome = await afterStep(step, outcome);

    outcomes[index] = outcome;
    if (!isNonSuccess(outcome)) return "settled";
    if (outcome.status === "failed") own.cancellation.haltHere();
    // Only one branch waits for a person's answer. Whatever else pauses a step would pause every other branch too.
    else if (outcome.status === "paused" && outcome.error.code !== AWAITING_APPROVAL)
      own.cancellation.haltRun();
    return "held";
  };

  await position.scheduleGraph({ position, topology, limit, nodes: { steps }, outcomes, runNode });
  return outcomes;
}
