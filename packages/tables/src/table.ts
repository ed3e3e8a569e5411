import { badRows } from "@replicate-agent/core/internal";

export const MAX_ROWS: number = 100_000;
export const MAX_COLUMNS: number = 500;

/** Rows under their column names, whatever they were read from. */
export interface Table {
  /** For messages. */
  readonly name: string;
  /** As they were written, without the spaces around them. */
  readonly columns: readonly string[];
  readonly lines: readonly Line[];
  /** It was saved with semicolons, as spreadsheets do where a point may separate thousands. */
  readonly hasSemicolons?: boolean;
  /** Where its header is. Rows that are objects have none. */
  readonly headerLine?: number;
  /** What a text file was decoded from. */
  readonly encoding?: string;
  /** The same file as an earlier version or the batch's earlier encoding read it, where that may differ. */
  readonly former?: () => Table | Promise<Table>;
}

export interface Line {
  /** Where it starts in the file, from 1. */
  readonly line: number;
  readonly cells: readonly unknown[];
}

/**
 * What the caller expects in a column, which decides how a workbook's cell is read. A `file` column gets the address
 * of the cell's link, a `number` column gets the number without its format, and a `text` column gets the displayed text.
 */
export type ColumnType = "file" | "number" | "text";

export interface Reading {
  readonly name: string;
  /** The columns that are looked for, in plain form, with the schemas of their inputs. The header is found by them. */
  readonly wanted: ReadonlyMap<string, ColumnType>;
  /** The encoding of a file that is not Unicode. */
  readonly encoding: string;
  /** The one that the batch has used so far. */
  readonly formerEncoding: string | undefined;
  notice(message: string): void;
}

export function withPlainLineEnds(text: string): string {
  return text.replaceAll(/\r\n?/g, "\n");
}

export function assertSize(name: string, rows: number, columns: number): void {
  if (rows > MAX_ROWS) throw badRows(name, `it has more than the limit of ${MAX_ROWS} rows. Split it.`);
  if (columns > MAX_COLUMNS) throw badRows(name, `it has more than the limit of ${MAX_COLUMNS} columns.`);
}
