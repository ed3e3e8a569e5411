import { badRows } from "@replicate-agent/core/internal";

export const MAX_ROWS: number = 100_000;
export const MAX_COLUMNS: number = 500;

/** Rows and their column names, in the same form for every file format. */
export interface Table {
  /** The name that messages give the table, which is usually the path of its file. */
  readonly name: string;
  /** The column names as they were written, without the spaces around them. A name may occur more than once. */
  readonly columns: readonly string[];
  readonly rows: readonly TableRow[];
  /** The character that separates the cells of a CSV or TSV file. Other formats have none. */
  readonly delimiter?: string;
  /** The line number of the header. A table that was made from objects has no header. */
  readonly headerLine?: number;
  /** The encoding that a text file was decoded from. */
  readonly encoding?: string;
  /**
   * Reads the same data as an earlier release did, or with `previousEncoding`. It is present only when the result may
   * differ, so that a caller can recognise the rows that it has already processed.
   */
  readonly readAsBefore?: () => Table | Promise<Table>;
}

export interface TableRow {
  /** The line of the file on which the row starts, counted from 1. */
  readonly line: number;
  /** The cells in the order of the columns. They are strings, except that values from objects keep their types. */
  readonly cells: readonly unknown[];
  /** The cells as the file has them. It is present only if `blankErrorCells` has changed the row. */
  readonly originalCells?: readonly unknown[];
}

/**
 * What the caller expects in a column, which decides how a workbook's cell is read. A `file` column gets the address
 * of the cell's link, a `number` column gets the number without its format, and a `text` column gets the displayed text.
 */
export type ColumnType = "file" | "number" | "text";

export interface ReadOptions {
  /** The path of the file, which messages also use as its name. */
  readonly name: string;
  /**
   * The columns that the caller looks for. The header, the delimiter and a workbook's sheet are chosen by how many of
   * these they match. Each key is a normalised name: lower case, with `_` for every run of spaces, `-` and `_`.
   */
  readonly expectedColumns: ReadonlyMap<string, ColumnType>;
  /** The standard name of the encoding to use if the file is not Unicode. */
  readonly encoding: string;
  /** The encoding with which the caller read this file before, if it did. */
  readonly previousEncoding?: string | undefined;
  /** Receives a sentence for the user whenever part of the file is left out or the reader has made a choice. */
  notice(message: string): void;
}

export function normalizeLineEndings(text: string): string {
  return text.replaceAll(/\r\n?/g, "\n");
}

export function assertSize(name: string, rows: number, columns: number): void {
  if (rows > MAX_ROWS) throw badRows(name, `it has more than the limit of ${MAX_ROWS} rows. Split it.`);
  if (columns > MAX_COLUMNS) throw badRows(name, `it has more than the limit of ${MAX_COLUMNS} columns.`);
}
