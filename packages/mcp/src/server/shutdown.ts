import { setTimeout } from "node:timers/promises";
import { messageOf, type RunStore, showRun } from "@replicate-agent/engine";
import type { Runs, TrackedRun } from "./calls/runs.js";
import type { ServeOptions } from "./options.js";

const POLL_MS = 50;
/** How long shutdown lets waiting requests send their replies. A request that waits for a person gets no reply. */
const REPLY_GRACE_MS = 1000;

interface OpenCall {
  readonly step: string;
  /** Absent while the job is being created, and on a provider that has no jobs. */
  readonly job: string | undefined;
}

/**
 * Ends the server's part in its runs, and resolves when the process may exit. Nothing new starts once this is called.
 * Work that would be lost with the process is left to finish. Jobs are waited for too, unless they have been handed
 * over or `stopped` has aborted.
 */
export async function shutDown(runs: Runs, options: ServeOptions, stopped: AbortSignal): Promise<void> {
  const { runtime, onWorkers } = options;
  runs.close((execution) => (onWorkers ? execution.detach() : execution.drain()));
  // The jobs are handed over first, since the process may be killed at any moment.
  const isHandedOver = !onWorkers && (await handOverJobs(runs.list(), options));
  // A run that is still being checked has spent nothing, and a server that is told to stop need not wait for it.
  const executing = (): TrackedRun[] =>
    runs.list().filter(({ execution, id }) => execution && (id || !stopped.aborted));
  while (executing().length > 0 || runs.isCanceling) {
    if (!onWorkers && (isHandedOver || stopped.aborted)) {
      for (const tracked of executing())
        if (await waitsOnlyForJobs(runtime.store, tracked)) tracked.execution?.detach();
    }
    await setTimeout(POLL_MS);
  }
  const deadline = Date.now() + REPLY_GRACE_MS;
  while (runs.list().some(({ waitingRequests }) => waitingRequests.size > 0) && Date.now() < deadline)
    await setTimeout(POLL_MS);
}

/** Gives `handOver` the runs that have calls in flight, and says whether it took them. */
async function handOverJobs(
  trackedRuns: readonly TrackedRun[],
  { runtime: { store, offline }, handOver, onNotice }: ServeOptions,
): Promise<boolean> {
  if (!handOver || offline) return false;
  try {
    const ids: string[] = [];
    for (const { id, execution } of trackedRuns) {
      // If another process holds the run, that process collects the jobs.
      if (id === undefined || (!execution && (await store.get(id))?.status === "running")) continue;
      if ((await openCalls(store, id))?.length) ids.push(id);
    }
    if (ids.length > 0) await handOver(ids);
    return ids.length > 0;
  } catch (error) {
    onNotice?.(`The jobs in flight could not be handed over: ${messageOf(error)}`);
    return false;
  }
}

/** Whether the run loses nothing if this process lets go of it, since all that it is doing is to wait for known jobs. */
async function waitsOnlyForJobs(store: RunStore, { id, execution }: TrackedRun): Promise<boolean> {
  if (id === undefined || !execution) return false;
  const calls = await openCalls(store, id);
  // If the journal cannot be read, the run could not record a result either.
  if (!calls) return true;
  const hasJob = (path: string): boolean =>
    calls.some(({ step }) => step === path || step.startsWith(`${path}/`) || step.startsWith(`${path}[`));
  return calls.every(({ job }) => job !== undefined) && [...execution.activeSteps].every(hasJob);
}

/** Gives nothing for a run that cannot be read, such as one that has been pruned. */
async function openCalls(store: RunStore, id: string): Promise<OpenCall[] | undefined> {
  const run = await showRun(store, id).catch(() => undefined);
  return run?.steps.flatMap(({ id: step, calls }) =>
    calls.filter(({ status }) => status === "open").map(({ job }) => ({ step, job })),
  );
}
