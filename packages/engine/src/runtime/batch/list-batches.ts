import { findRuns } from "../../journal/find-runs.js";
import { listRuns, type RunSummary } from "../../journal/inspect.js";
import type { RunStore } from "../../journal/store.js";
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
  const batches: BatchSummary[] = [];
  for (const batch of await findRuns(store, { batches: true })) {
    const runs = new Map((await listRuns(store, { batch: batch.id })).map((run) => [run.id, run]));
    const { out, rows: known } = await readBatch(store, batch.id);
    const rows = known.flatMap(({ id, key }) => {
      const run = runs.get(id);
      return run ? [{ ...run, key }] : [];
    });
    batches.push({ ...batch, out, rows, cost: totalCost(rows.map(({ cost }) => spendOf(cost))) });
  }
  return batches;
}

/** Gives a batch's folder, and every row that it has seen with the id that the row's run has or will have. */
export async function readBatch(
  store: RunStore,
  batch: string,
): Promise<{ readonly out: string; readonly rows: readonly Pick<BatchRow, "id" | "key">[] }> {
  const records = await store.records(batch, { lazy: true });
  const { out = "", key } = records.findLast((record) => record.type === "batch.opened") ?? {};
  const rows = Array.from(new KnownRows(records).folders, ([identity, folder]) => ({
    id: rowRunId(batch, identity),
    key: key === undefined ? folder : identity,
  }));
  return { out, rows };
}
