import { setTimeout } from "node:timers/promises";
import { ReplicateAgentError } from "@replicate-agent/core";
import { closeOrphanedCalls, mayCancel } from "../calls/orphaned-calls.js";
import type { RuntimeScope } from "../calls/scopes.js";
import { unknownRun } from "../journal/store.js";
import { hasCode } from "../values/errors.js";
import type { RunControls } from "../workflow/running/options.js";
import type { OpenRun, RunSetup } from "./open-run.js";
import { openRunForJobs } from "./open-run.js";

/** How long to wait for the process that holds a run to let it go. */
const RELEASE_WAIT_MS = 90_000;

/** Cancels a run and its jobs. It needs no definitions. A run that has ended, and has no job open, is left as it is. */
export async function cancelRun(
  runtime: RuntimeScope,
  id: string,
  onEvent: RunControls["onEvent"],
): Promise<void> {
  if (!(await runtime.store.get(id))) throw unknownRun(id);
  const { run, hold } = await takeOver(runtime, id, onEvent);
  const { calls, ending } = run.journal.history;

  let status: "canceled" | undefined;
  try {
    if (calls.open.size === 0 && (ending?.status ?? "paused") !== "paused") return;
    await closeOrphanedCalls(run, [...calls.open.values()], "cancel");
    const uncanceled = [...calls.open.values()].filter(mayCancel);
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

/** Asks a live holder to cancel the run, and waits until it has let go. */
async function takeOver(
  runtime: RuntimeScope,
  id: string,
  onEvent: RunControls["onEvent"],
): Promise<OpenRun<RunSetup>> {
  const deadline = Date.now() + RELEASE_WAIT_MS;
  for (;;) {
    try {
      return await openRunForJobs(runtime, id, onEvent);
    } catch (error) {
      if (!hasCode(error, "run_held") || Date.now() > deadline) throw error;
      await runtime.store.requestCancel(id);
      await setTimeout(100);
    }
  }
}
