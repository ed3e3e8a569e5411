import { pruneRuns } from "@replicate-agent/engine";
import { count, formatBytes } from "../../output/format.js";
import { EXIT, type ExitCode } from "../../program/exit-codes.js";
import type { Invocation } from "../../program/invocation.js";

const SECONDS_PER_DAY = 86_400;

export async function prune({ flags, output, project }: Invocation): Promise<ExitCode> {
  const { olderThan = 30, unfinished, discardFiles, dryRun = false } = flags;
  const kept: string[] = [];
  const onKept = (id: string): void => void kept.push(id);
  let freedBytes: number | undefined;
  const store = await project.backend.store();
  const removed = await pruneRuns(store, {
    olderThan: olderThan * SECONDS_PER_DAY,
    unfinished,
    discardFiles,
    dryRun,
    onKept,
    onFreed(bytes) {
      freedBytes = bytes || undefined;
    },
  });
  output.result({ removed, kept, dryRun, freedBytes }, () => {
    output.print(`${dryRun ? "Would remove" : "Removed"} ${count(removed.length, "run")}.`);
    for (const id of removed) output.print(`  ${id}`);
    if (freedBytes) output.print(`That ${dryRun ? "would free" : "frees"} about ${formatBytes(freedBytes)}.`);
    if (kept.length === 0) return;
    output.print(
      `${dryRun ? "Would keep" : "Kept"} ${count(kept.length, "run")} whose paid files were never copied out.`,
    );
    for (const id of kept) output.print(`  ${id}`);
    output.print(
      `Copy a run's files with "${project.backend.command("resume", "ID", "--out", "DIR")}", or add --discard-files.`,
    );
  });
  return EXIT.succeeded;
}
