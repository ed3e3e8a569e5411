import { compact } from "@replicate-agent/core";
import { showRun } from "../../journal/inspect.js";
import type { BatchJournal } from "./batch-journal.js";
import { RowLimiter } from "./row-limiter.js";
import { Runner } from "./runner.js";
import type { BatchResult, RowResult } from "./types.js";
import type { BatchPass, RowTask } from "./validate-rows.js";

/**
 * Adds to a trial's result the later rows that earlier passes have run, so that the results files keep them. None of
 * them is run, and none affects the trial's status.
 */
export async function withLaterRows(
  pass: BatchPass,
  batchJournal: BatchJournal,
  trial: BatchResult,
  later: readonly RowTask[],
): Promise<BatchResult> {
  const { store, slots } = pass.services;
  const earlier = later.filter(({ was }) => was !== undefined);
  const results = new Map<RowTask, RowResult>();
  // A runner that has been told to stop only describes its rows.
  const stopped = { rows: [], out: batchJournal.out, detach: AbortSignal.abort() };
  await new Runner(pass, batchJournal, stopped, () => {}).runAll(
    earlier,
    new RowLimiter(slots.concurrency, Infinity, Infinity),
    (task, row) => {
      results.set(task, row);
      return 0;
    },
  );

  const counts = { ...trial.counts };
  const rows = [...trial.rows];
  for (const task of earlier) {
    let row = results.get(task) as RowResult;
    if (task.was === "failed" || task.was === "paused" || task.was === "canceled") {
      const { error } = await showRun(store, batchJournal.runOf(task.row));
      row = compact({ ...row, status: task.was, error });
    }
    counts[row.status] += 1;
    rows.push(row);
  }
  return { ...trial, counts, rows };
}
