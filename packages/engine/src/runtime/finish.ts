import { toUsd } from "../calls/cost.js";
import { closeLeftovers } from "../calls/leftovers.js";
import type { Scope } from "../dataflow/scope.js";
import type { CallState } from "../journal/call-history.js";
import type { Catalog } from "../plan/catalog.js";
import type { Plan } from "../plan/types.js";
import type { RunContext } from "../steps/context.js";
import { withGrant } from "../steps/nesting.js";
import { type GraphOptions, runGraph } from "../steps/run-graph.js";
import { endingOf } from "./result.js";
import type { RunResult } from "./types.js";

export interface Course extends Pick<GraphOptions, "afterStep"> {
  readonly plan: Plan;
  readonly around: Scope;
  /** The calls that earlier passes left open. */
  readonly inherited: readonly CallState[];
}

/** Runs the workflow as far as it will go, deals with the calls that no step took up, and journals the end. */
export async function finishPass(
  catalog: Catalog,
  run: RunContext,
  { plan, around, inherited, afterStep }: Course,
): Promise<RunResult> {
  const { journal, stops } = run;
  const { calls } = journal.history;
  const outcomes = await runGraph(withGrant(run, plan.site, plan.workflow.access), plan, around, {
    afterStep,
  });
  const ending = endingOf(run, plan, around, outcomes);
  const { status, error } = ending;
  const leftovers = inherited.filter((call) => calls.open.get(call.intent.call) === call && !call.reattached);
  const how = status === "succeeded" || status === "canceled" ? "cancel" : "finish";
  if (leftovers.length > 0 && !stops.isDetached)
    await closeLeftovers(run, leftovers, how, (name) => catalog.provider(name));
  tellOfOpenJobs(run, catalog);
  journal.append({
    type: "run.finished",
    status,
    output: status === "succeeded" ? journal.store(ending.output.value) : undefined,
    error: error && journal.storeError(error),
    waiting: ending.approvals?.map(({ step }) => step),
    passedOver: journal.passedOver(),
  });
  const cost = { usd: toUsd(calls.spentNanos), unpriced: calls.unpriced };
  return { id: run.id, ...ending, cost, offline: catalog.offline };
}

function tellOfOpenJobs(run: RunContext, catalog: Catalog): void {
  const open = [...run.journal.history.calls.open.values()];
  if (open.length === 0) return;
  // Whether the time runs from a job's start or its end is not known, so this takes the earlier.
  const deadline = open.reduce(
    (first, { intent }) =>
      Math.min(first, intent.at + (catalog.retention(intent.provider) ?? Infinity) * 1000),
    Infinity,
  );
  const jobs = open.length === 1 ? "1 job" : `${open.length} jobs`;
  const expiry =
    deadline === Infinity
      ? ""
      : ` Outputs expire from ${new Date(deadline).toISOString()}: resume before then.`;
  run.notice(`${jobs} may still be running. A resume reattaches and pays nothing again.${expiry}`);
}
