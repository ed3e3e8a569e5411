import { AWAITING_APPROVAL } from "../calls/approvals.js";
import { type Flow, type Scope, type StepView, scopeWithin } from "../compiler/expression-scope.js";
import type { PlannedGraph, PlannedStep } from "../compiler/plan.js";
import { isStop, type RunContext, type Stage, type StepOutcome } from "./position.js";
import { schedule, type Verdict } from "./scheduler.js";

/** By position. A step that was never reached has none. */
export type Outcomes = readonly (StepOutcome | undefined)[];

export interface GraphOptions {
  /** The most steps to run at once. */
  readonly limit?: number | undefined;
  /** Each step has a context of its own, and its failure halts no other. */
  readonly contextOf?: ((run: RunContext, position: number) => RunContext) | undefined;
  /** Called when a step has succeeded or been skipped, before its children start. It may put another outcome in place. */
  readonly afterStep?: ((step: PlannedStep, outcome: StepOutcome) => Promise<StepOutcome>) | undefined;
}

/** Joins the scheduler, which decides, to the step runner, which acts. The roots get `around.flow`. */
export async function runGraph(
  run: RunContext,
  graph: PlannedGraph,
  around: Scope,
  { limit, contextOf, afterStep }: GraphOptions = {},
): Promise<Outcomes> {
  const outcomes: (StepOutcome | undefined)[] = graph.steps.map(() => undefined);
  const settle = (position: number, own: RunContext, outcome: StepOutcome): Verdict => {
    outcomes[position] = outcome;
    if (!isStop(outcome)) return "settled";
    if (outcome.status === "failed") own.stops.haltHere();
    // A person's answer is awaited by one branch. Any other pause would meet every branch.
    else if (outcome.status === "paused" && outcome.error.code !== AWAITING_APPROVAL) run.stops.haltRun();
    return "held";
  };
  const runNode = (from: RunContext, position: number): Promise<Verdict> => {
    const step = graph.steps[position] as PlannedStep;
    const own = contextOf?.(from, position) ?? from;
    let running = own.runStep(own, step, {
      flows: step.incoming.map(({ parent, from }) => flowOutOf(outcomes[parent], from)),
      start: around.flow,
      scope: (flow) => scopeAt(graph, outcomes, position, around, flow),
    });
    if (afterStep)
      running = running.then((outcome) => (isStop(outcome) ? outcome : afterStep(step, outcome)));
    return running.then((outcome) => settle(position, own, outcome));
  };
  await run.conduct({ run, topology: graph.topology, limit, outcomes, runNode });
  return outcomes;
}

export function conductHere({ run, topology, limit, runNode }: Stage): Promise<void> {
  return schedule(
    topology,
    (position) => (run.stops.isHalted ? Promise.resolve("halt") : runNode(run, position)),
    limit,
  );
}

export function scopeAt(
  graph: PlannedGraph,
  outcomes: Outcomes,
  position: number,
  around: Scope,
  flow: Flow,
): Scope {
  return scopeWithin(around, flow, (ids) => ({
    ...around.steps(ids),
    ...viewsAt(graph, outcomes, position, ids),
  }));
}

/** The steps of a graph that are seen from a position in it. Those that have no outcome count as skipped. */
export function viewsAt(
  graph: PlannedGraph,
  outcomes: Outcomes,
  position: number,
  ids?: readonly string[],
): Record<string, StepView> {
  const view = (id: string, ancestor: number): StepView => {
    const outcome = outcomes[ancestor];
    const success = outcome?.status === "succeeded" ? outcome : undefined;
    if (graph.steps[ancestor]?.id === id)
      return { output: success ? success.value : null, status: outcome?.status ?? "skipped" };
    return (
      (success?.inner && Object.hasOwn(success.inner, id) && success.inner[id]) || {
        output: null,
        status: "skipped",
      }
    );
  };
  return graph.ancestry.views(position, ids, view);
}

export function flowOutOf(outcome: StepOutcome | undefined, step: string): Flow | undefined {
  if (outcome?.status === "skipped") return outcome.passes;
  if (outcome?.status !== "succeeded") return undefined;
  return { value: outcome.value, fromPerson: outcome.fromPerson ?? false, members: outcome.members, step };
}
