import { type RowResult, withoutHashes } from "@replicate-agent/engine";
import { count, excerpt } from "../output/format.js";
import type { Output } from "../output/output.js";
import { oneLine } from "../output/safe-text.js";

export const MAX_LISTED = 5;

/** Prints the errors of the first few rows that have one, each once. */
export class RowErrors {
  private readonly printed = new Set<RowResult>();

  constructor(private readonly output: Output) {}

  print(row: RowResult): void {
    if (this.printed.size === MAX_LISTED || this.printed.has(row)) return;
    this.printed.add(row);
    const { key, line, error } = row;
    const step = error?.step === undefined ? "" : `${error.step}: `;
    this.output.error(
      excerpt(oneLine(`row ${key}, line ${line}: ${step}${withoutHashes(error?.message ?? "")}`), 300),
    );
  }

  /** Prints those that there is still room for, and counts the others. */
  printAll(rows: readonly RowResult[]): void {
    for (const row of rows) this.print(row);
    const others = rows.filter((row) => !this.printed.has(row)).length;
    if (others > 0) this.output.error(`and ${count(others, "more row")}, in the results.`);
  }
}
