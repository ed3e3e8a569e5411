import { listRuns, type RunSummary } from "../../journal/inspect.js";
import { isBatch, type RunStore } from "../../journal/store.js";
import { spendOf, totalCost } from "../../values/money.js";
import { rowRunId } from "./batch-journal.js";
import { KnownRows } from "./rows/known-rows.js";

export interface BatchRow extends RunSummary {
  /** The row's key, or else the name of its folder. */
  readonly key: string;
}

/** Its status is that of its latest pass, and its cost is that of all its rows. */
export interface BatchSummary extends RunSummary {
  /** The folder that it last wrote to. */
  readonly out: string;
  /** Every row that has a run, in the order in which the batch first saw them. */
  readonly rows: readonly BatchRow[];
}

/** Newest first. */
export async function listBatches(store: RunStore): Promise<BatchSummary[]> {
  const stored = (await store.list()).filter(isBatch);
  const runs = new Map(stored.length > 0 ? (await listRuns(store)).map((run) => [run.id, run]) : []);
  const batches: BatchSummary[] = [];
  for (const batch of stored) {
    const records = await store.records(batch.id, { lazy: true });
    const { out = "", key } = records.findLast((record) => record.type === "batch.opened") ?? {};
    const rows = [...new KnownRows(records).folders].flatMap(([identity, folder]) => {
      const run = runs.get(rowRunId(batch.id, identity));
      return run ? [{ ...run, key: key === undefined ? folder : identity }] : [];
    });
    batches.push({ ...batch, out, rows, cost: totalCost(rows.map(({ cost }) => spendOf(cost))) });
  }
  return batches;
}
