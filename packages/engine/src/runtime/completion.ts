import { compact, filesIn } from "@replicate-agent/core";
import { closeOrphanedCalls, mayCancel } from "../calls/orphaned-calls.js";
import { outcomeOfError } from "../calls/outcome.js";
import type { RunScope } from "../calls/scopes.js";
import { withGrant } from "../calls/scopes.js";
import { usableFile, usableFiles } from "../calls/usable-files.js";
import type { ExpressionScope } from "../compiler/expression-scope.js";
import type { Plan } from "../compiler/plan.js";
import type { Position } from "../execution/position.js";
import type { GraphOptions } from "../execution/run-graph.js";
import { runGraph } from "../execution/run-graph.js";
import type { CallState } from "../journal/call-history.js";
import { isHandlerCall } from "../journal/step-path.js";
import { decode } from "../values/codec.js";
import { isIntact } from "../values/disk.js";
import type { RunResult, RunStatus } from "../workflow/running/result.js";
import type { Ending } from "./result.js";
import { endingOf } from "./result.js";

/** Runs the workflow as far as it will go, closes the orphaned calls, and journals the end of the pass. */
export async function runToCompletion(
  position: Position,
  plan: Plan,
  around: ExpressionScope,
  afterStep?: GraphOptions["afterStep"],
): Promise<RunResult> {
  const { run } = position;
  const { journal } = run;
  const { calls } = journal.history;

  const outcomes = await runGraph(withGrant(position, plan.location, plan.workflow.access), plan, around, {
    afterStep,
  });
  const ending = await withFilesChecked(run, endingOf(position, plan, around, outcomes));
  const { status, error } = ending;

  // These calls were left by an earlier pass, or by a worker that died in this one.
  const orphans = [...calls.open.values()].filter(({ intent }) => !run.attendedCalls.has(intent.call));
  if (!run.cancellation.detached.aborted) await closeOrphans(run, orphans, status);
  reportOpenJobs(run);
  await run.files.removeTemp(run.coordinator.isShared);

  const stopped = ending.steps.flatMap(({ id, status, error }) =>
    error ? [{ id, status, error: journal.encodeError(error) }] : [],
  );
  journal.append({
    type: "run.finished",
    status,
    output: status === "succeeded" ? journal.encode(ending.output.value) : undefined,
    error: error && journal.encodeError(error),
    waiting: ending.approvals?.map(({ step }) => step),
    passedOver: journal.history.passes > 1 ? stepsPassedOver(run) : undefined,
    cutShort: (status === "paused" && run.cancellation.wasToldToStop) || undefined,
    last: { id: ending.output.id, status: ending.output.status },
    stopped: stopped.length > 0 ? stopped : undefined,
    skipped: ending.skipped.length > 0 ? journal.secrets.hide(ending.skipped) : undefined,
  });
  return {
    id: run.id,
    ...ending,
    cost: calls.cost(),
    ...compact({ costBasis: calls.costBasis() }),
    offline: run.runtime.catalog.offline,
  };
}

/** Gives the steps that succeeded in an earlier pass, and that this pass has not come to. */
function stepsPassedOver({ journal, visitedSteps }: RunScope): string[] {
  const isInsideReplayedStep = (path: string): boolean => {
    const parent = path.slice(0, Math.max(0, path.lastIndexOf("/")));
    return parent !== "" && (visitedSteps.get(parent) === true || isInsideReplayedStep(parent));
  };
  return [...journal.history.currentResults.keys()].filter(
    (path) => !visitedSteps.has(path) && !isInsideReplayedStep(path),
  );
}

/** A run succeeds only if the files of its output are whole. The files of earlier passes' steps are restored if they can be. */
async function withFilesChecked(run: RunScope, ending: Ending): Promise<Ending> {
  if (ending.status !== "succeeded") return ending;
  const { history } = run.journal;
  const { output } = ending;
  try {
    const value = await usableFiles(run, output.value);
    for (const success of history.passes > 1 ? history.currentResults.values() : []) {
      for (const file of filesIn(decode(success.value, run.runtime.store.filesDir))) {
        if ((await isIntact(file)) || (await usableFile(run, file).catch(() => undefined))) continue;
        run.notice(
          `${file.path} is damaged or missing, so it is not delivered. The steps that read it keep their results.`,
          success.step,
        );
      }
    }
    return value === output.value ? ending : { ...ending, output: { ...output, value } };
  } catch (cause) {
    const { status, error } = outcomeOfError(cause, true);
    return { ...ending, status, error, output: { ...output, status, error, value: null, text: "" } };
  }
}

/**
 * A run that has succeeded cancels the jobs of steps that were edited or removed. It collects the other jobs: those
 * that a handler started before it took another path, and those that may be another program's.
 */
async function closeOrphans(run: RunScope, orphans: readonly CallState[], status: RunStatus): Promise<void> {
  const isUnwanted = (call: CallState): boolean =>
    status === "canceled" || (status === "succeeded" && mayCancel(call) && !isHandlerCall(call.intent.step));
  const wanted = orphans.filter((call) => !isUnwanted(call));

  for (const { intent } of wanted) {
    if (status !== "succeeded" || !isHandlerCall(intent.step)) continue;
    run.notice(
      `A handler did not ask again for its call ${intent.step}, which was in flight. Its result is collected, and is in the run's journal.`,
      intent.step,
    );
  }
  await Promise.all([
    closeOrphanedCalls(run, orphans.filter(isUnwanted), "cancel"),
    closeOrphanedCalls(run, wanted, "finish"),
  ]);
}

function reportOpenJobs({ journal, runtime, notice }: RunScope): void {
  const open = [...journal.history.calls.open.values()].filter(({ handle, doubts }) => handle || !doubts);
  if (open.length === 0) return;

  // It is not known whether a provider counts the time from a job's start or from its end, so this takes the earlier.
  const deadline = open.reduce(
    (first, { intent }) =>
      Math.min(first, intent.at + (runtime.catalog.retention(intent.provider) ?? Infinity) * 1000),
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
