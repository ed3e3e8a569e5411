import { resolve } from "node:path";
import { isRecord } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import { acceptRunInput } from "../../compiler/inputs/run-input.js";
import { FILES_NOTE, History } from "../../journal/history.js";
import { renamesBetween } from "../../journal/match-steps.js";
import type { JournalRecord } from "../../journal/records.js";
import { decode } from "../../values/codec.js";
import { sha256Of } from "../../values/disk.js";
import { isExpected } from "../../values/errors.js";
import { hashOf } from "../../values/hash.js";
import { fileOpener } from "../../values/local-file.js";
import type { BatchJournal } from "./batch-journal.js";
import { callsDue } from "./forecast.js";
import { filledCells } from "./read-cells.js";
import type { Row, Sheet } from "./rows/sheet.js";
import type { BatchPass } from "./validate-rows.js";

// A row's identity is its key, or else its content, so an edit can make a new row of it. Such a row continues the one
// that has left the file: its run begins as a copy of that row's journal, and pays only for the steps that the edit
// reaches. The earlier row keeps its own run and files, in case it comes back.

/** A new row is compared with only this many earlier rows that have a cell in common, so that a long file stays quick. */
const MAX_CANDIDATES = 50;

/** Of those, only this many have their journals read, to see whether continuing one would save anything. */
const MAX_TRIALS = 3;

type Hashes = Readonly<Record<string, string>>;

interface EarlierRow {
  readonly identity: string;
  /** The first row of its line of edits. Only one new row may continue a line, so that no two share a result. */
  readonly original: string;
  /** The hash of the cells that steps read. */
  readonly read: string;
  readonly cells: ReadonlySet<string>;
  /** The hash of its file, if it is a row of a folder. */
  readonly content: string | undefined;
  readonly updatedAt: number;
}

/**
 * Gives the identity of the earlier row that each new row continues, by the new row's identity. A row continues one
 * that gave the steps the same cells, or in a folder the same file under another name. If the batch has no key, it may
 * also continue one that has at least half its cells.
 */
export async function findEditedRows(
  pass: BatchPass,
  batchJournal: BatchJournal,
): Promise<Map<string, string>> {
  const continued = new Map<string, string>();
  const unknown = pass.sheet.rows.filter(({ identity }) => !batchJournal.folders.has(identity));
  const index = new RowIndex(unknown.length === 0 ? [] : await rowsThatLeft(pass, batchJournal));
  if (index.isEmpty) return continued;

  const newRows = unknown.flatMap((row) => {
    const input = inputIfValid(pass, row);
    if (input === undefined) return [];
    const [read, cells] = [
      hashOf(pass.readCells(input)),
      cellsOf(input, Object.keys(pass.sheet.inputOf(row))),
    ];
    return [{ row, input, read, cells }];
  });
  const choose = ({ identity }: Row, earlier: EarlierRow): void => {
    continued.set(identity, earlier.identity);
    index.remove(earlier.original);
  };

  for (const { row, input, read, cells } of newRows) {
    const path = pathOfRow(pass.sheet, pass.sheet.dir, input);
    const content = path && (await sha256Of(path));
    const [earlier] = [...index.readingAlike(read, cells), ...index.withContent(content, cells)];
    if (earlier) choose(row, earlier.row);
  }

  // The rows with the closest matches choose first, so that an unrelated row does not take the match of an edited one.
  const others = newRows
    .filter(({ row }) => row.key === undefined && !continued.has(row.identity))
    .map((each) => ({ ...each, shared: index.sharingHalf(each.cells)[0]?.shared ?? 0 }))
    .sort((a, b) => b.shared - a.shared);
  for (const { row, input, cells } of others) {
    for (const { row: earlier } of index.sharingHalf(cells).slice(0, MAX_TRIALS)) {
      const history = new History(
        await pass.services.store.records(batchJournal.runOf(earlier), { lazy: true }),
      );
      if (!(await savesWork(pass, input, history))) continue;
      choose(row, earlier);
      break;
    }
  }
  return continued;
}

async function rowsThatLeft(
  { services: { store }, sheet, readCells }: BatchPass,
  batchJournal: BatchJournal,
): Promise<EarlierRow[]> {
  const present = new Set(sheet.rows.map(({ identity }) => batchJournal.originalOf(identity)));

  const rows: EarlierRow[] = [];
  for (const identity of batchJournal.folders.keys()) {
    const original = batchJournal.originalOf(identity);
    const run = present.has(original) ? undefined : await store.get(batchJournal.runOf({ identity }));
    const records = run ? await store.records(run.id, { lazy: true }) : [];
    const { created } = new History(records);
    if (!run || !created) continue;
    const input = decode(created.input);
    rows.push({
      identity,
      original,
      read: hashOf(readCells(input)),
      cells: cellsOf(input),
      content: hashOfReadFile(records, pathOfRow(sheet, created.inputDir, input)),
      updatedAt: run.updatedAt,
    });
  }
  return rows;
}

function pathOfRow({ isFolder }: Sheet, dir: string = "", input: unknown): string | undefined {
  return isFolder && isRecord(input) && isText(input.file) ? resolve(dir, input.file) : undefined;
}

/** Gives the hash that a local file had when a step of the run last read it. */
function hashOfReadFile(records: readonly JournalRecord[], path: string | undefined): string | undefined {
  if (path === undefined) return undefined;
  return records
    .map((record) => {
      if (record.type === "step.noted" && record.key.startsWith(FILES_NOTE))
        return decode(record.value) as Hashes;
      return record.type === "step.succeeded" ? record.files : undefined;
    })
    .findLast((files) => files?.[path])?.[path];
}

/** Whether a row with this input has less to pay for after this history than it has from nothing. */
async function savesWork(pass: BatchPass, input: unknown, history: History): Promise<boolean> {
  const callsAfter = async (past: History): Promise<number> => {
    const hasSucceeded = past.ending?.status === "succeeded";
    const due = await callsDue(pass, {
      input,
      history: past.renamed(renamesBetween(past.outline, pass.plan.outline)),
      hasSucceeded,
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
    if (isExpected(error)) return undefined;
    throw error;
  }
}

/** Hashes each cell with its name. Each item of a list counts as a cell. With `names`, other cells are left out. */
function cellsOf(input: unknown, names?: readonly string[]): Set<string> {
  const cells = Object.entries(filledCells(input)).filter(([name]) => names?.includes(name) ?? true);
  return new Set(cells.flatMap(([name, cell]) => [cell].flat().map((item) => hashOf([name, item]))));
}

function hashesOf({ read, cells, content }: EarlierRow): string[] {
  return [read, ...cells, ...(content ? [content] : [])];
}

interface Match {
  readonly row: EarlierRow;
  /** How many cells it has in common with the new row. */
  readonly shared: number;
}

/** Finds earlier rows by their cells. Matches come with the most cells in common first, and then with the latest run first. */
class RowIndex {
  /** The rows that have each cell, and those that have each hash of read cells. */
  private readonly byHash = new Map<string, Set<EarlierRow>>();
  private readonly byOriginal = new Map<string, EarlierRow[]>();

  constructor(rows: readonly EarlierRow[]) {
    for (const row of rows) {
      this.byOriginal.set(row.original, [...(this.byOriginal.get(row.original) ?? []), row]);
      for (const hash of hashesOf(row))
        this.byHash.set(hash, (this.byHash.get(hash) ?? new Set<EarlierRow>()).add(row));
    }
  }

  get isEmpty(): boolean {
    return this.byOriginal.size === 0;
  }

  readingAlike(read: string, cells: ReadonlySet<string>): Match[] {
    // Among many rows that read alike, the right one is found by a rare cell that no step reads, such as its old key.
    return [...this.matches([...cells], cells), ...this.matches([read], cells)].filter(
      ({ row }) => row.read === read,
    );
  }

  withContent(content: string | undefined, cells: ReadonlySet<string>): Match[] {
    return content ? this.matches([content], cells) : [];
  }

  sharingHalf(cells: ReadonlySet<string>): Match[] {
    return this.matches([...cells], cells).filter(
      ({ row, shared }) => 2 * shared >= Math.min(cells.size, row.cells.size),
    );
  }

  /** Removes every row of a line of edits. */
  remove(original: string): void {
    for (const row of this.byOriginal.get(original) ?? [])
      for (const hash of hashesOf(row)) this.byHash.get(hash)?.delete(row);
  }

  /** Looks among the rows that have any of these hashes, beginning with the rarest. */
  private matches(hashes: readonly string[], cells: ReadonlySet<string>): Match[] {
    const candidates = new Set<EarlierRow>();
    for (const rows of hashes
      .flatMap((hash) => this.byHash.get(hash) ?? [])
      .sort((a, b) => a.size - b.size)) {
      for (const row of rows) {
        if (candidates.size === MAX_CANDIDATES) break;
        candidates.add(row);
      }
    }
    const matches = Array.from(candidates, (row) => ({
      row,
      shared: [...cells].filter((cell) => row.cells.has(cell)).length,
    }));
    return matches.sort((a, b) => b.shared - a.shared || b.row.updatedAt - a.row.updatedAt);
  }
}
