import { rm } from "node:fs/promises";
import { join } from "node:path";
import { assertOptions, rules } from "@replicate-agent/core";
import { hasCode } from "../calls/stops.js";
import type { RunStore } from "../journal/store.js";

export interface PruneOptions {
  /** Seconds since a run last stopped. Default: 30 days. */
  readonly olderThan?: number;
  /** Also remove real runs that did not succeed, whose paid steps a resume could still use. */
  readonly unfinished?: boolean;
  /** Only say what would be removed. */
  readonly dryRun?: boolean;
}

/** Removes old runs with their files, costs and cache entries, and gives their ids. A running run is never removed. */
export async function pruneRuns(store: RunStore, options: PruneOptions = {}): Promise<string[]> {
  assertOptions("pruneRuns", options, {
    olderThan: rules.amount,
    unfinished: rules.flag,
    dryRun: rules.flag,
  });
  const { olderThan = 30 * 86_400, unfinished = false, dryRun = false } = options;
  const before = Date.now() - olderThan * 1000;
  const removed: string[] = [];
  for (const { id, status, offline, updatedAt } of await store.list()) {
    if (status === "running" || updatedAt > before || !(status === "succeeded" || offline || unfinished))
      continue;
    try {
      if (!dryRun) await store.remove(id);
    } catch (error) {
      if (hasCode(error, "run_held", "unknown_run")) continue;
      throw error;
    }
    if (!dryRun && store.filesDir) await rm(join(store.filesDir, id), { recursive: true, force: true });
    removed.push(id);
  }
  return removed;
}
