import { isBlank } from "@replicate-agent/core/internal";
import { acceptRunInput } from "../../compiler/inputs/run-input.js";
import { History } from "../../journal/history.js";
import { decode } from "../../values/codec.js";
import { hasKey } from "../../values/data.js";
import { isExpected } from "../../values/errors.js";
import { hashOf } from "../../values/hash.js";
import { fileOpener } from "../../values/local-file.js";
import type { BatchJournal } from "./batch-journal.js";
import { callsDue } from "./forecast.js";
import type { Row } from "./rows/sheet.js";
import type { BatchPass } from "./validate-rows.js";

// A row's identity is its key, or else its content, so an edit can make a new row of it. Such a row continues the one
// that has left the file: its run begins as a copy of that row's journal, and pays only for the steps that the edit
// reaches. The earlier row keeps its own run and files, in case it comes back.

/** Only this many earlier rows with a cell in common are compared with a new row, so that a long file stays quick. */
const MOST_CANDIDATES = 50;

interface EarlierRow {
  readonly identity: string;
  /** The first row of its line of edits. At most one row of a line is in the file, so that no two rows share a result. */
  readonly original: string;
  readonly cells: ReadonlySet<string>;
  readonly updatedAt: number;
}

/** Gives the identity of the earlier row that each new row continues, by the new row's identity. */
export async function findEditedRows(
  pass: BatchPass,
  batchJournal: BatchJournal,
): Promise<Map<string, string>> {
  const { store } = pass.services;
  const continued = new Map<string, string>();
  const newRows = pass.sheet.rows.filter(({ identity }) => !batchJournal.folders.has(identity));
  const index = new CellIndex(newRows.length === 0 ? [] : await rowsThatLeft(pass, batchJournal));
  if (index.isEmpty) return continued;

  // The rows with the closest matches choose first, so that an unrelated row does not take the match of an edited one.
  const ranked = newRows
    .flatMap((row) => {
      const input = inputIfValid(pass, row);
      const cells = cellsOf(input, Object.keys(pass.sheet.inputOf(row)));
      const shared = index.closest(cells)?.shared;
      return shared === undefined ? [] : [{ row, input, cells, shared }];
    })
    .sort((a, b) => b.shared - a.shared);

  for (const { row, input, cells } of ranked) {
    const earlier = index.closest(cells)?.row;
    if (!earlier) continue;
    const history = new History(await store.records(batchJournal.runOf(earlier)));
    if (!(await savesWork(pass, input, history))) continue;
    continued.set(row.identity, earlier.identity);
    index.remove(earlier.original);
  }
  return continued;
}

async function rowsThatLeft(
  { services: { store }, sheet }: BatchPass,
  batchJournal: BatchJournal,
): Promise<EarlierRow[]> {
  const originalOf = (identity: string): string => {
    const earlier = batchJournal.continued.get(identity);
    return earlier === undefined ? identity : originalOf(earlier);
  };
  const present = new Set(sheet.rows.map(({ identity }) => originalOf(identity)));

  const rows: EarlierRow[] = [];
  for (const identity of batchJournal.folders.keys()) {
    const original = originalOf(identity);
    const run = present.has(original) ? undefined : await store.get(batchJournal.runOf({ identity }));
    const created = run && new History(await store.records(run.id)).created;
    if (run && created)
      rows.push({ identity, original, cells: cellsOf(decode(created.input)), updatedAt: run.updatedAt });
  }
  return rows;
}

/** Whether a row with this input has less to pay for after this history than it has from nothing. */
async function savesWork(pass: BatchPass, input: unknown, history: History): Promise<boolean> {
  const callsAfter = async (past: History): Promise<number> => {
    const due = await callsDue(pass, {
      input,
      history: past,
      hasSucceeded: past.ending?.status === "succeeded",
      invalidated: [],
      openFile: fileOpener(),
    });
    return due.reduce((count, { times }) => count + times, 0);
  };
  return (
    history.calls.unsettled().length > 0 || (await callsAfter(history)) < (await callsAfter(new History()))
  );
}

/** A row that is not valid is reported when it is checked. */
function inputIfValid({ plan, sheet }: BatchPass, row: Row): unknown {
  try {
    return acceptRunInput(plan, sheet.inputOf(row));
  } catch (error) {
    if (isExpected(error)) return {};
    throw error;
  }
}

/** Hashes each cell that is not blank with its name. Each item of a list counts as a cell. */
function cellsOf(input: unknown, names: readonly string[] = Object.keys(input ?? {})): Set<string> {
  const items = names.flatMap((name) =>
    hasKey(input, name) ? [input[name]].flat().map((item) => [name, item]) : [],
  );
  return new Set(items.filter(([, item]) => !isBlank(item)).map(hashOf));
}

/** Finds the earlier row that has the most cells in common with a new one. */
class CellIndex {
  private readonly byCell = new Map<string, Set<EarlierRow>>();
  private readonly byOriginal = new Map<string, EarlierRow[]>();

  constructor(rows: readonly EarlierRow[]) {
    for (const row of rows) {
      this.byOriginal.set(row.original, [...(this.byOriginal.get(row.original) ?? []), row]);
      for (const cell of row.cells)
        this.byCell.set(cell, (this.byCell.get(cell) ?? new Set<EarlierRow>()).add(row));
    }
  }

  get isEmpty(): boolean {
    return this.byOriginal.size === 0;
  }

  /** Of equally close rows, it gives the one that ran last. */
  closest(cells: ReadonlySet<string>): { readonly row: EarlierRow; readonly shared: number } | undefined {
    const rarestFirst = [...cells]
      .flatMap((cell) => this.byCell.get(cell) ?? [])
      .sort((a, b) => a.size - b.size);
    const candidates = new Set<EarlierRow>();
    for (const rows of rarestFirst) {
      for (const row of rows) {
        if (candidates.size === MOST_CANDIDATES) break;
        candidates.add(row);
      }
    }
    return Array.from(candidates, (row) => ({
      row,
      shared: [...cells].filter((cell) => row.cells.has(cell)).length,
    }))
      .sort((a, b) => b.shared - a.shared || b.row.updatedAt - a.row.updatedAt)
      .at(0);
  }

  /** Removes every row of a line of edits. */
  remove(original: string): void {
    for (const row of this.byOriginal.get(original) ?? [])
      for (const cell of row.cells) this.byCell.get(cell)?.delete(row);
  }
}
