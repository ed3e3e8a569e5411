import { findRuns } from "../../journal/find-runs.js";
import { listRuns, type RunSummary } from "../../journal/inspect.js";
import type { RunStore } from "../../journal/store.js";
import { spendOf, totalCost } from "../../values/money.js";
import { rowRunId } from "./batch-journal.js";
import { isReplaced } from "./inherit.js";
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
    const { out, rows: known } = await readBatch(store, batch.id, { withReplaced: true });
    const rows = known.flatMap(({ id, key }) => {
      const run = runs.get(id);
      return run ? [{ ...run, key }] : [];
    });
    batches.push({ ...batch, out, rows, cost: totalCost(rows.map(({ cost }) => spendOf(cost))) });
  }
  return batches;
}

export interface KnownRow extends Pick<BatchRow, "key"> {
  /** The id that the row's run has, or will have. */
  readonly id: string;
  /** Whether the key is one of the row's own cells. */
  readonly hasKey: boolean;
  /** The name of its folder among the results. */
  readonly folder: string;
}

/** Gives a batch's folder, and the rows that it has seen. Those that an edit has replaced or removed are left out unless asked for. */
export async function readBatch(
  store: RunStore,
  batch: string,
  { withRows = true, withReplaced = false } = {},
): Promise<{ readonly out: string; readonly rows: readonly KnownRow[] }> {
  const records = await store.records(batch, { lazy: true });
  const { out = "", key, absent = [] } = records.findLast((record) => record.type === "batch.opened") ?? {};
  if (!withRows) return { out, rows: [] };

  const replaced = new Set(withReplaced ? [] : absent);
  const edits = records.flatMap(
    (record) => (record.type === "batch.grew" && !withReplaced && record.continued) || [],
  );
  for (const [, identity] of edits)
    if (await isReplaced(store, rowRunId(batch, identity))) replaced.add(identity);
  const hasKey = key !== undefined;
  const rows = [...new KnownRows(records).folders]
    .filter(([identity]) => !replaced.has(identity))
    .map(([identity, folder]) => ({
      id: rowRunId(batch, identity),
      key: hasKey ? identity : folder,
      hasKey,
      folder,
    }));
  return { out, rows };
}
