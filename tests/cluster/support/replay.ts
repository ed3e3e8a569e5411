import { createRequire } from "node:module";
import { bundleWorkflowCode, DefaultLogger, Worker } from "@temporalio/worker";

/** Replays a run's histories with the clock standing still, and rejects if the workflow then goes another way. */
export async function replay(histories) {
  const workflowsPath = createRequire(import.meta.url).resolve("@replicate-agent/temporal/workflows");
  const workflowBundle = await bundleWorkflowCode({ workflowsPath, logger: new DefaultLogger("ERROR") });
  for (const history of histories) {
    for (const event of history.events) event.eventTime = history.events[0].eventTime;
    await Worker.runReplayHistory({ workflowBundle }, history);
  }
}
