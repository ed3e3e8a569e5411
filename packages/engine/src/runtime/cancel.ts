import { setTimeout } from "node:timers/promises";
import { ReplicateAgentError } from "@replicate-agent/core";
import { hasCode } from "../calls/cancellation.js";
import { closeLeftovers, mayCancel } from "../calls/orphaned-calls.js";
import { History } from "../journal/history.js";
import { endOf } from "../journal/inspect.js";
import { type RunHold, type RunStore, unknownRun } from "../journal/store.js";
import { openForJobs } from "./collect.js";
import type { Services } from "./open-run.js";
import type { RunControls } from "./types.js";

const HOLDER_PATIENCE_MS = 90_000;

/** Needs no definitions: the journal says which jobs are open. A run that has ended, with no job open, is left as it is. */
export async function cancelRun(
  services: Services,
  id: string,
  onEvent: RunControls["onEvent"],
): Promise<void> {
  const { store } = services;
  const stored = await store.get(id);
  if (!stored) throw unknownRun(id);
  const hold = await takeOver(store, id);
  let status: "canceled" | undefined;
  try {
    const records = await store.records(id);
    const history = new History(records);
    const open = [...history.calls.open.values()];
    if (open.length === 0 && (endOf(records)?.status ?? "paused") !== "paused") return;
    const run = await openForJobs(services, id, hold, history, onEvent);
    await closeLeftovers(run, open, "cancel");
    const uncanceled = [...history.calls.open.values()].filter(mayCancel);
    if (uncanceled.length > 0) {
      throw new ReplicateAgentError(`${uncanceled.length} of the jobs of run ${id} could not be canceled.`, {
        code: "unreachable",
        retryable: true,
      });
    }
    status = "canceled";
    run.journal.append({ type: "run.finished", status });
  } finally {
    await hold.release(status);
  }
}

/** Asks a live holder to cancel, and waits until it has let go. */
async function takeOver(store: RunStore, id: string): Promise<RunHold> {
  const deadline = Date.now() + HOLDER_PATIENCE_MS;
  for (;;) {
    try {
      return await store.hold(id);
    } catch (error) {
      if (!hasCode(error, "run_held") || Date.now() > deadline) throw error;
      await store.requestCancel(id);
      await setTimeout(100);
    }
  }
}
