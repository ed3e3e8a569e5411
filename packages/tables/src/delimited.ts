import { badRows } from "@replicate-agent/core/internal";
import { CsvError, parse } from "csv-parse/sync";
import { findHeader, type GridLine, HEADER_DEPTH, tableOfGrid } from "./grid.js";
import { MAX_ROWS, type Reading, type Table } from "./table.js";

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
  let [nextLine, skipped] = [1, 0];
  const startOf = (emptyLines: number): number => nextLine + emptyLines - skipped;
  const full = new Error("enough");
  try {
    parse(withBlankLinesEmptied(text, delimiter), {
      delimiter,
      record_delimiter: "\n",
      trim: delimiter !== "\t",
      skip_empty_lines: true,
      relax_column_count: true,
      relax_quotes: looseQuotes,
      on_record(record: string[], { lines, empty_lines }) {
        const cells = record.map((cell) => cell.trim());
        if (cells.some(Boolean) && grid.push({ line: startOf(empty_lines), cells }) === most) throw full;
        [nextLine, skipped] = [lines + 1, empty_lines];
        return null;
      },
    });
  } catch (error) {
    if (error instanceof CsvError) return { code: error.code, line: startOf(Number(error.empty_lines)) };
    if (error !== full) throw error;
  }
  return undefined;
}

/**
 * Empties the lines that hold only separators, so that the parser skips them. It is slow on each record whose width is
 * not that of the first, and a spreadsheet may save a million of them. Quoted cells are matched only to be passed over.
 */
function withBlankLinesEmptied(text: string, delimiter: string): string {
  const blankLine = `(?<![^\\n])(?:[${delimiter} \\t]|""(?!")){1,50000}(?![^\\n])`;
  const quotedCell = `(?<![^\\n${delimiter}])[^\\S\\n${delimiter}]*(?:"[^"]*")+`;
  return text.replaceAll(new RegExp(`${blankLine}|(${quotedCell})`, "g"), "$1");
}
