import { closeOrphanedCalls } from "../calls/orphaned-calls.js";
import type { RuntimeScope } from "../calls/scopes.js";
import type { RunControls } from "../workflow/running/options.js";
import { listen } from "./listen.js";
import { openRunForJobs } from "./open-run.js";

/** Finishes the open calls of a run that has stopped. The run keeps its status, and its next resume finds their results. */
export async function collectRun(
  runtime: RuntimeScope,
  id: string,
  { onEvent, detach }: Pick<RunControls, "onEvent" | "detach">,
): Promise<void> {
  const { run, hold } = await openRunForJobs(runtime, id, onEvent);
  const { calls, ending } = run.journal.history;
  const stopListening = listen(run.cancellation, hold, { detach });
  try {
    await closeOrphanedCalls(run, [...calls.open.values()], "finish");
  } finally {
    stopListening();
    await hold.release(ending?.status);
  }
}
