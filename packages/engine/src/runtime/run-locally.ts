import { filesIn } from "@replicate-agent/core";
import { stopped } from "../calls/call.js";
import { closeLeftovers, mayCancel } from "../calls/orphaned-calls.js";
import { usableFile, usableFiles } from "../calls/usable-files.js";
import type { Scope } from "../compiler/expression-scope.js";
import type { Plan } from "../compiler/plan.js";
import { withGrant } from "../execution/nesting.js";
import type { RunContext } from "../execution/position.js";
import type { GraphOptions } from "../execution/run-graph.js";
import { runGraph } from "../execution/run-graph.js";
import type { CallState } from "../journal/call-history.js";
import type { RunStatus } from "../journal/records.js";
import { isHandlersCall } from "../journal/step-path.js";
import { decode } from "../values/codec.js";
import { isIntact } from "../values/disk.js";
import type { Ending } from "./result.js";
import { endingOf } from "./result.js";
import type { RunResult } from "./types.js";

export interface Course extends Pick<GraphOptions, "afterStep"> {
  readonly plan: Plan;
  readonly around: Scope;
}

/** Runs the workflow as far as it will go, deals with the calls that no step took up, and journals the end. */
export async function finishPass(run: RunContext, { plan, around, afterStep }: Course): Promise<RunResult> {
  const { journal, stops } = run;
  const { calls } = journal.history;
  const outcomes = await runGraph(withGrant(run, plan.site, plan.workflow.access), plan, around, {
    afterStep,
  });
  const ending = await withFilesChecked(run, endingOf(run, plan, around, outcomes));
  const { status, error } = ending;

  // They were left by an earlier pass, or by a worker that died in this one.
  const leftovers = [...calls.open.values()].filter(({ attended }) => !attended);
  if (leftovers.length > 0 && !stops.isDetached) await closeAll(run, leftovers, status);
  tellOfOpenJobs(run);
  await run.files.removeTemp(run.peers !== undefined);

  journal.append({
    type: "run.finished",
    status,
    output: status === "succeeded" ? journal.store(ending.output.value) : undefined,
    error: error && journal.storeError(error),
    waiting: ending.approvals?.map(({ step }) => step),
    passedOver: journal.passedOver(),
  });
  return { id: run.id, ...ending, cost: calls.cost(), offline: run.catalog.offline };
}

/** A run succeeds only if the files of its output are whole. Those of earlier passes' steps are restored if they can be. */
async function withFilesChecked(run: RunContext, ending: Ending): Promise<Ending> {
  if (ending.status !== "succeeded") return ending;
  const { journal, store } = run;
  const { output } = ending;
  try {
    const value = await usableFiles(run, output.value);
    for (const success of journal.visited ? journal.history.standing.values() : []) {
      for (const file of filesIn(decode(success.value, store.filesDir))) {
        if (!(await isIntact(file)) && !(await usableFile(run, file).catch(() => undefined)))
          run.notice(
            `${file.path} is damaged or missing, so it is not delivered. The steps that read it keep their results.`,
            success.step,
          );
      }
    }
    return value === output.value ? ending : { ...ending, output: { ...output, value } };
  } catch (cause) {
    const { status, error } = stopped(cause, true);
    return { ...ending, status, error, output: { ...output, status, error, value: null, text: "" } };
  }
}

/**
 * A run that has succeeded cancels the jobs of steps that were edited or removed. It collects the others: those that
 * a handler made before it took another path, and those that may not be ours.
 */
async function closeAll(run: RunContext, leftovers: readonly CallState[], status: RunStatus): Promise<void> {
  const isUnwanted = (call: CallState): boolean =>
    status === "canceled" || (status === "succeeded" && mayCancel(call) && !isHandlersCall(call.intent.step));
  const wanted = leftovers.filter((call) => !isUnwanted(call));
  for (const { intent } of status === "succeeded" ? wanted : []) {
    if (isHandlersCall(intent.step))
      run.notice(
        `A handler did not ask again for its call ${intent.step}, which was in flight. Its result is collected, and is in the run's journal.`,
        intent.step,
      );
  }
  await Promise.all([
    closeLeftovers(run, leftovers.filter(isUnwanted), "cancel"),
    closeLeftovers(run, wanted, "finish"),
  ]);
}

function tellOfOpenJobs({ journal, catalog, notice }: RunContext): void {
  const open = [...journal.history.calls.open.values()].filter(({ handle, doubts }) => handle || !doubts);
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
  notice(
    open.every(({ linked }) => linked)
      ? `The files of ${jobs} have not been fetched. A resume tries again for free, and one with --buy-again gives them up.${expiry}`
      : `${jobs} may still be running. A resume reattaches and pays nothing again.${expiry}`,
  );
}
