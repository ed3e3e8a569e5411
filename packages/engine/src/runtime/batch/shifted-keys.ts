import { InputError } from "@replicate-agent/core";
import { listOf } from "@replicate-agent/core/internal";
import type { History } from "../../journal/history.js";
import { decode } from "../../values/codec.js";
import { hashOf } from "../../values/hash.js";
import type { Row } from "./rows/sheet.js";
import type { BatchPass } from "./validate-rows.js";

/** A row with a key, and the hashes of the cells that its steps read: today, and when it last ran. */
export interface KeyedRow {
  readonly line: number;
  readonly now: string;
  readonly before: string | undefined;
}

export function keyedRow(
  { readCells }: BatchPass,
  { line }: Row,
  input: unknown,
  { created, currentResults, calls }: History,
): KeyedRow {
  const hasPaid = currentResults.size > 0 || calls.unsettled().length > 0;
  const before = created && hasPaid ? hashOf(readCells(decode(created.input))) : undefined;
  return { line, now: hashOf(readCells(input)), before };
}

/**
 * Refuses rows that now have the cells that another key was paid for, and that the other key no longer has. That is
 * what happens when keys are row numbers and a row is inserted, and every row after it would be bought again.
 */
export function assertKeysNotShifted(name: string, rows: readonly KeyedRow[]): void {
  const changed = rows.filter(({ now, before }) => now !== before);
  const vacated = new Set(changed.map(({ before }) => before));
  const lines = changed.filter(({ now }) => vacated.has(now)).map(({ line }) => line);
  if (lines.length === 0) return;

  throw new InputError(
    `${name}: this batch has already paid for ${lines.length === 1 ? "line" : "lines"} ${listOf(lines, 5)} under another key, so no row was started. ` +
      "To keep the results, give each row the key that it had. To pay again, add --buy-again.",
    { code: "keys_shifted" },
  );
}
