import { setImmediate } from "node:timers/promises";
import { StoreError } from "@replicate-agent/core";
import type { RunStore } from "../../../journal/store.js";
import { decode } from "../../../values/codec.js";
import { Mask } from "../../../values/mask.js";
import type { BatchJournal } from "../batch-journal.js";
import type { RowResult } from "../types.js";
import type { BatchPass, RowTask } from "../validate-rows.js";
import { deliver } from "./deliver.js";
import type { ResultLine } from "./results.js";

/** Writes both results files. Long outputs are read back from the store one at a time. */
export async function writeResults(
  { services: { store }, sheet }: BatchPass,
  batchJournal: BatchJournal,
  tasks: readonly RowTask[],
  rows: readonly RowResult[],
  limit: number = Infinity,
): Promise<void> {
  // The module imports `@replicate-agent/tables`, which a program that runs no batch must not load.
  const { resultsAsCsv, resultsAsJsonLines } = await import("./results.js");
  async function* lines(): AsyncIterable<ResultLine> {
    for (const [at, row] of rows.entries()) {
      // Signals get their turn, and the store frees its native memory, only when the event loop turns.
      if (at % 100 === 99) await setImmediate();
      const { shown, was, finished } = tasks[at] as RowTask;
      // A row that a trial has left out keeps the output that it had.
      const hasOutput = row.status === "succeeded" || (at >= limit && was === "succeeded");
      yield {
        ...row,
        cells: shown,
        output: hasOutput ? (finished?.output ?? (await outputOf(store, row))) : undefined,
      };
    }
  }
  await deliver(batchJournal, "results.jsonl", resultsAsJsonLines(sheet.columns, lines));
  const hasTruncated = rows.some((row) => row.truncated);
  await deliver(batchJournal, "results.csv", resultsAsCsv(sheet.columns, lines, hasTruncated));
}

async function outputOf(store: RunStore, { run }: RowResult): Promise<unknown> {
  if (run === undefined) return undefined;
  const records = await store.records(run, { lazy: true });
  // The mask first learns the steps' credentials, since the output may hold one of them under any name.
  const mask = new Mask();
  for (const record of records) if (record.type === "step.succeeded") mask.apply(record.value);
  const end = records.findLast((record) => record.type === "run.finished");
  if (!end) throw new StoreError(`The store has lost the output of run ${run}.`, { code: "store_damaged" });
  return mask.apply(decode(end.output ?? null, store.filesDir));
}
