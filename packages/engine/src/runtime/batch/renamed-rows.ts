import { InputError, isRecord } from "@replicate-agent/core";
import { isBlank } from "@replicate-agent/core/internal";
import { affectedBy } from "../../compiler/changes.js";
import type { Plan } from "../../compiler/plan.js";
import { History } from "../../journal/history.js";
import type { RunStore } from "../../journal/store.js";
import { decode } from "../../values/codec.js";
import { hashOf } from "../../values/hash.js";
import { listOf } from "../../values/text.js";
import type { Ledger } from "./batch-journal.js";
import type { Sheet } from "./rows/sheet.js";

export interface NewRow {
  readonly line: number;
  readonly input: unknown;
}

/**
 * Refuses new rows that give the steps what a paid row gave them before it left the file. That is the same row with
 * another key, or with an edit that no step reads.
 */
export async function assertNotRenamed(
  rows: readonly NewRow[],
  { plan, sheet, store, ledger }: { plan: Plan; sheet: Sheet; store: RunStore; ledger: Ledger },
): Promise<void> {
  if (rows.length === 0) return;
  const hashOfRead = readCellsHasher(plan);
  const present = new Set(sheet.rows.map(({ identity }) => identity));
  const paid = new Set<string>();
  for (const identity of ledger.folders.keys()) {
    const stored = present.has(identity) ? undefined : await store.get(ledger.runOf({ identity }));
    if (!stored) continue;
    const { created, standing, calls } = new History(await store.records(stored.id));
    if (created && (standing.size > 0 || calls.unsettled().length > 0))
      paid.add(hashOfRead(decode(created.input)));
  }
  if (paid.size === 0) return;
  const lines = rows.filter(({ input }) => paid.has(hashOfRead(input))).map(({ line }) => line);
  if (lines.length === 0) return;
  throw new InputError(
    `${sheet.name}: this batch has already paid for ${lines.length === 1 ? "line" : "lines"} ${listOf(lines, 5)}, so no row was started. ` +
      "Only the key, or a cell that no step reads, has changed. To keep the results, undo that change. To pay again, add --buy-again.",
    { code: "rows_renamed" },
  );
}

function readCellsHasher(plan: Plan): (input: unknown) => string {
  const isRead = new Map<string, boolean>();
  return (input) => {
    if (!isRecord(input)) return hashOf(input);
    const cells = Object.entries(input).filter(([name, value]) => {
      if (isBlank(value)) return false;
      const change = { input, keys: new Set([name]), followsConditions: true, touches: () => false };
      if (!isRead.has(name)) isRead.set(name, affectedBy(plan, change).length > 0);
      return isRead.get(name);
    });
    return hashOf(Object.fromEntries(cells));
  };
}
