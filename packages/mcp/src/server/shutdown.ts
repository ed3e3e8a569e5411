import { setTimeout } from "node:timers/promises";
import { messageOf } from "@replicate-agent/engine";
import type { Runs, TrackedRun } from "./calls/runs.js";
import type { ServeOptions } from "./options.js";

const POLL_MS = 50;
/** How long shutdown lets waiting requests send their replies. A request that waits for a person gets no reply. */
const REPLY_GRACE_MS = 1000;

/**
 * Ends the server's part in its runs, and resolves when the process may exit. Nothing new starts once this is called.
 * Work that would be lost with the process is left to finish. Jobs are waited for too, unless they have been handed
 * over or `stopped` has aborted.
 */
export async function shutDown(runs: Runs, options: ServeOptions, stopped: AbortSignal): Promise<void> {
  const { manager } = runs;
  runs.close();
  // The jobs are handed over first, since the process may be killed at any moment.
  const isHandedOver = !manager.services.executor.isRemote && (await handOverJobs(runs, options));
  // A run that is still being checked has spent nothing, and a server that is told to stop need not wait for it.
  const executing = (): TrackedRun[] =>
    runs.list().filter(({ execution, id }) => execution && (id || !stopped.aborted));
  while (executing().length > 0 || runs.isCanceling) {
    if (isHandedOver || stopped.aborted) {
      for (const { execution } of executing()) if (execution) await manager.detachIfSafe(execution);
    }
    await setTimeout(POLL_MS);
  }
  const deadline = Date.now() + REPLY_GRACE_MS;
  while (runs.list().some(({ waitingRequests }) => waitingRequests.size > 0) && Date.now() < deadline)
    await setTimeout(POLL_MS);
}

/** Gives `handOver` the runs that have calls in flight, and says whether it took them. */
async function handOverJobs(
  runs: Runs,
  { runtime: { store, offline }, handOver, onNotice }: ServeOptions,
): Promise<boolean> {
  if (!handOver || offline) return false;
  try {
    const ids: string[] = [];
    for (const { id, execution } of runs.list()) {
      // If another process holds the run, that process collects the jobs.
      if (id === undefined || (!execution && (await store.get(id))?.status === "running")) continue;
      if ((await runs.manager.openCalls(id))?.length) ids.push(id);
    }
    if (ids.length > 0) await handOver(ids);
    return ids.length > 0;
  } catch (error) {
    onNotice?.(`The jobs in flight could not be handed over: ${messageOf(error)}`);
    return false;
  }
}
