import { isDeepStrictEqual } from "node:util";
import { errorInfo, messageOf } from "@replicate-agent/core";
import { toUsd } from "../calls/cost.js";
import { closeLeftovers } from "../calls/leftovers.js";
import { startScope } from "../dataflow/scope.js";
import type { RunHold } from "../journal/store.js";
import { outlineOf } from "../runs/outline.js";
import { withGrant } from "../steps/nesting.js";
import { type GraphOptions, runGraph } from "../steps/run-graph.js";
import { inputPaths } from "../tools/input-paths.js";
import type { Checkpoints } from "./checkpoints.js";
import { type LiveRun, pinModels, type Services } from "./context.js";
import type { Checked } from "./prepare.js";
import { type Ending, endingOf } from "./result.js";
import type { RunControls, RunResult } from "./types.js";

const CANCEL_POLL_MS = 250;

/** A run that has passed its check. */
export interface Execution {
  readonly checked: Checked;
  readonly input: unknown;
  readonly checkpoints: Checkpoints | undefined;
  readonly resumed: boolean;
}

/** Takes a held run as far as it will go, and releases it. */
export async function execute(
  { catalog }: Services,
  run: LiveRun,
  hold: RunHold,
  { checked: { plan, warnings }, input, checkpoints, resumed }: Execution,
  controls: RunControls,
): Promise<RunResult> {
  const { journal, stops } = run;
  const { history } = journal;
  const { offline } = catalog;
  const inherited = [...history.calls.open.values()];
  journal.append({ type: "run.started", settings: run.settings });
  const outline = outlineOf(plan);
  if (!resumed || !isDeepStrictEqual(outline, history.outline))
    journal.append({ type: "run.outlined", steps: outline });
  pinModels(journal, plan.callees);
  const steps = plan.steps.map(({ id }) => id);
  const stopListening = listen(run, hold, controls);
  run.emit({ type: "run.started", workflow: plan.workflow.name, input, steps, offline, resumed });
  for (const warning of warnings) run.notice(warning);

  let ending: Ending;
  try {
    const around = startScope(
      input,
      inputPaths(history.created?.inputDir ?? run.cwd, run.settings.allowDirs),
    );
    const afterStep = checkpoints && checkpointer(run, checkpoints);
    const outcomes = await runGraph(withGrant(run, plan.site, plan.workflow.access), plan, around, {
      afterStep,
    });
    ending = endingOf(run, plan, around, outcomes);
    const leftovers = inherited.filter(
      (call) => history.calls.open.get(call.intent.call) === call && !call.reattached,
    );
    const how = ending.status === "succeeded" || ending.status === "canceled" ? "cancel" : "finish";
    if (leftovers.length > 0 && !stops.isDetached)
      await closeLeftovers(run, leftovers, how, (name) => catalog.provider(name));
  } catch (error) {
    await hold.release();
    throw error;
  } finally {
    stopListening();
  }
  tellOfOpenJobs(run, catalog);

  const { status, error } = ending;
  const output = status === "succeeded" ? journal.store(ending.output.value) : undefined;
  journal.append({
    type: "run.finished",
    status,
    output,
    error: error && journal.storeError(error),
    waiting: ending.approvals?.map(({ step }) => step),
    passedOver: journal.passedOver(),
  });
  await hold
    .release(status)
    .catch((cause) => run.notice(`The end of the run was not saved: ${messageOf(cause)}`));
  const cost = { usd: toUsd(history.calls.spentNanos), unpriced: history.calls.unpriced };
  const result = { id: run.id, ...ending, cost, offline };
  run.emit({ type: "run.finished", ...result });
  return result;
}

export async function releasingOnError<T>(hold: RunHold, action: () => Promise<T>): Promise<T> {
  try {
    return await action();
  } catch (error) {
    await hold.release();
    throw error;
  }
}

/** Wires up the ways to stop a run, and returns what undoes that. */
function listen({ stops }: LiveRun, hold: RunHold, { signal, detach }: RunControls): () => void {
  const cancel = (): void => stops.cancel();
  const leave = (): void => stops.detach();
  if (signal?.aborted) cancel();
  if (detach?.aborted) leave();
  signal?.addEventListener("abort", cancel);
  detach?.addEventListener("abort", leave);
  const askStore = async (): Promise<void> => {
    if (await hold.cancelRequested().catch(() => false)) cancel();
  };
  const timer = setInterval(askStore, CANCEL_POLL_MS);
  return () => {
    signal?.removeEventListener("abort", cancel);
    detach?.removeEventListener("abort", leave);
    clearInterval(timer);
  };
}

function checkpointer(run: LiveRun, checkpoints: Checkpoints): GraphOptions["afterStep"] {
  return async ({ id, position }, outcome) => {
    try {
      await checkpoints.write(run.id, position, outcome, run.journal.secrets);
      return outcome;
    } catch (thrown) {
      const error = errorInfo(thrown);
      run.emit({ type: "step.paused", step: id, error });
      return { status: "paused", error };
    }
  };
}

function tellOfOpenJobs(run: LiveRun, catalog: Services["catalog"]): void {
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
