import type { Plan } from "../../compiler/plan.js";
import { resolvePlan } from "../../compiler/resolve.js";
import { History } from "../../journal/history.js";
import type { StoredRun } from "../../journal/store.js";
import { isBatch } from "../../journal/store.js";
import { checkRun } from "../check-run.js";
import type { Services } from "../executor.js";
import type { BatchIdentity } from "./batch-journal.js";
import { KnownRows } from "./rows/known-rows.js";
import { readSheet } from "./rows/read-sheet.js";
import type { BatchOptions } from "./types.js";

/**
 * Finds the latest batch that wrote to a folder whose contents have been deleted, if it has the same workflow, mode and
 * key, and a row in common with the current rows. Its results can then be written again without buying them again.
 */
export async function findDeletedBatch(
  services: Services,
  planned: Plan,
  batchIdentity: BatchIdentity,
  options: BatchOptions,
): Promise<string | undefined> {
  const { store } = services;
  const alike = (run: StoredRun): boolean =>
    isBatch(run) && run.workflow === batchIdentity.workflow && run.offline === batchIdentity.offline;

  for (const { id } of (await store.list()).filter(alike)) {
    const records = await store.records(id, { lazy: true });
    const opened = records.findLast((record) => record.type === "batch.opened");
    if (opened?.out !== batchIdentity.out || opened.key !== batchIdentity.key) continue;

    const known = new KnownRows(records);
    const { pins } = new History(records);
    const checked = await checkRun(services, await resolvePlan(services, planned, pins), {
      cwd: process.cwd(),
      settings: {},
    });
    const { rows } = await readSheet(store, options, checked, known, () => {});
    if (rows.some(({ identity }) => known.has(identity))) return id;
  }
  return undefined;
}
