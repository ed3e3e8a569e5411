import { resolve } from "node:path";
import { compact } from "@replicate-agent/core";
import { totalCost } from "../../values/money.js";
import type { BatchJournal } from "./batch-journal.js";
import { ProgressCounter } from "./progress.js";
import { type Spent, spendingOf } from "./spending.js";
import type { BatchEvent, BatchOptions, BatchResult, RowResult } from "./types.js";
import type { BatchPass, RowTask } from "./validate-rows.js";

/** Says what a pass over these checked rows would do. It only reads. */
export async function dryRun(
  { services: { store, catalog }, plan }: BatchPass,
  batchJournal: BatchJournal | undefined,
  tasks: readonly RowTask[],
  { out, budget }: BatchOptions,
  emit: (event: BatchEvent) => void,
): Promise<BatchResult> {
  const spending = batchJournal ? await spendingOf(store, batchJournal.id, false) : new Map<string, Spent>();
  const { forecast, cost } = new ProgressCounter(tasks, spending);
  const shared = { workflow: plan.workflow.name, offline: catalog.offline, forecast, cost };
  emit({ type: "batch.started", ...shared, rows: tasks.length, budget });

  const rows = tasks.map(({ row, was, isDue }, at): RowResult => {
    const run = was && batchJournal?.runOf(row);
    const spent = spending.get(run ?? "");
    return compact({
      key: row.key ?? batchJournal?.folders.get(row.identity) ?? `row-${at + 1}`,
      line: row.line,
      run,
      status: isDue ? "pending" : "succeeded",
      cost: totalCost(spent ? [spent] : []),
      files: {},
    });
  });
  const counts = {
    succeeded: rows.length - forecast.rows,
    failed: 0,
    paused: 0,
    canceled: 0,
    pending: forecast.rows,
  };
  return { ...shared, out: resolve(out), status: "succeeded", counts, rows };
}
