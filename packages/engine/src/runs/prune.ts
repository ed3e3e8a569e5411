import { rm } from "node:fs/promises";
import { join } from "node:path";
import { assertOptions, rules } from "@replicate-agent/core";
import { isInUse } from "../batch/ledger.js";
import { hasCode } from "../calls/stops.js";
import { isBatch, type RunStore, type StoredRun } from "../journal/store.js";

export interface PruneOptions {
  /** Seconds since a run last stopped. Default: 30 days. */
  readonly olderThan?: number;
  /** Also remove real runs that did not succeed, whose paid steps a resume could still use. */
  readonly unfinished?: boolean;
  /** Only say what would be removed. */
  readonly dryRun?: boolean;
}

/**
 * Removes old runs with their files, costs and cache entries, and gives their ids. A running run is never removed.
 * The rows of a batch go all together, and only once its folder has gone.
 */
export async function pruneRuns(store: RunStore, options: PruneOptions = {}): Promise<string[]> {
  assertOptions("pruneRuns", options, {
    olderThan: rules.amount,
    unfinished: rules.flag,
    dryRun: rules.flag,
  });
  const { olderThan = 30 * 86_400, unfinished = false, dryRun = false } = options;
  const before = Date.now() - olderThan * 1000;
  const mayGo = (run: StoredRun): boolean =>
    run.status !== "running" &&
    run.updatedAt <= before &&
    (run.status === "succeeded" || run.offline || unfinished || isBatch(run));
  const runs = await store.list();
  const keptBatches = new Set(runs.filter((run) => !mayGo(run)).map(({ batch }) => batch));
  // A batch goes before its rows, so that it is never found with some of them missing.
  for (const { id } of runs.filter(isBatch)) {
    const stays = keptBatches.has(id) || (await isInUse(store, id)) || !(dryRun || (await remove(store, id)));
    if (stays) keptBatches.add(id);
  }
  const removed: string[] = [];
  for (const run of runs) {
    if (!mayGo(run) || isBatch(run) || (run.batch !== undefined && keptBatches.has(run.batch))) continue;
    if (dryRun || (await remove(store, run.id))) removed.push(run.id);
  }
  return removed;
}

/** False if another process has taken or removed the run meanwhile. */
async function remove(store: RunStore, id: string): Promise<boolean> {
  try {
    await store.remove(id);
  } catch (error) {
    if (hasCode(error, "run_held", "unknown_run")) return false;
    throw error;
  }
  if (store.filesDir) await rm(join(store.filesDir, id), { recursive: true, force: true });
  return true;
}
