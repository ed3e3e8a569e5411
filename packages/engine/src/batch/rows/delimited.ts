import { CsvError, parse } from "csv-parse/sync";
import { findHeader, type GridLine, HEADER_DEPTH, tableOfGrid } from "./grid.js";
import { badRows, MAX_ROWS, type Reading, type Table } from "./table.js";

const DELIMITERS = [",", ";", "\t", "|"];

/** Reads CSV or TSV, with the separator that gives the best header. */
export function readDelimited(text: string, reading: Reading): Table {
  const scores = DELIMITERS.map((delimiter) => {
    const grid: GridLine[] = [];
    parseInto(grid, text, delimiter, HEADER_DEPTH, true);
    const { index, matches, score } = findHeader(grid, reading.wanted);
    // With no name to go by, a header that comes first beats a later line that happens to hold a separator.
    return matches > 0 ? score : score / (index + 1);
  });
  const delimiter = DELIMITERS[scores.indexOf(Math.max(...scores))] as string;
  const read = (looseQuotes: boolean): Table => {
    const grid: GridLine[] = [];
    const fault = parseInto(grid, text, delimiter, MAX_ROWS + HEADER_DEPTH + 1, looseQuotes);
    if (!fault) return { ...tableOfGrid(grid, reading), hasSemicolons: delimiter === ";" };
    // A quote inside a bare cell, as in 27" screen, can only be text.
    if (fault.code === "INVALID_OPENING_QUOTE" && !looseQuotes) return read(true);
    throw badRows(
      reading.name,
      'a quoted cell in this row does not end properly. Inside one, write a quote as "".',
      fault.line,
    );
  };
  return read(false);
}

/** Adds up to `most` lines that are not blank, and gives the fault that stopped it, if any. */
function parseInto(
  grid: GridLine[],
  text: string,
  delimiter: string,
  most: number,
  looseQuotes: boolean,
): { readonly code: string; readonly line: number } | undefined {
  let line = 1;
  const full = new Error("enough");
  try {
    parse(text, {
      delimiter,
      record_delimiter: "\n",
      trim: delimiter !== "\t",
      relax_column_count: true,
      relax_quotes: looseQuotes,
      on_record(record: string[], { lines }) {
        const cells = record.map((cell) => cell.trim());
        if (cells.some(Boolean) && grid.push({ line, cells }) === most) throw full;
        line = lines + 1;
        return null;
      },
    });
  } catch (error) {
    if (error instanceof CsvError) return { code: error.code, line };
    if (error !== full) throw error;
  }
  return undefined;
}
