import { pruneRuns } from "@replicate-agent/engine";
import { count } from "../../output/format.js";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";

const SECONDS_A_DAY = 86_400;

export async function prune({ flags, output, project }: Invocation): Promise<ExitCode> {
  const { olderThan = 30, unfinished, dryRun = false } = flags;
  const store = await project.state.store();
  const removed = await pruneRuns(store, { olderThan: olderThan * SECONDS_A_DAY, unfinished, dryRun });
  output.result({ removed, dryRun }, () => {
    output.print(`${dryRun ? "Would remove" : "Removed"} ${count(removed.length, "run")}.`);
    for (const id of removed) output.print(`  ${id}`);
  });
  return EXIT.succeeded;
}
