import { badRows } from "@replicate-agent/core/internal";
import { CsvError, parse } from "csv-parse/sync";
import { findHeader, type GridRow, HEADER_SEARCH_ROWS, tableOfGrid } from "./grid.js";
import { MAX_ROWS, type ReadOptions, type Table } from "./table.js";

const DELIMITERS = [",", ";", "\t", "|"];

/** Reads CSV or TSV, using the delimiter whose header matches the most expected columns. */
export function readDelimited(text: string, options: ReadOptions): Table {
  const scores = DELIMITERS.map((delimiter) => {
    const grid: GridRow[] = [];
    parseInto(grid, text, delimiter, HEADER_SEARCH_ROWS, true);
    const { index, matches, score } = findHeader(grid, options.expectedColumns);
    // When no column name matches, an early header is preferred to a later line that happens to hold a delimiter.
    return matches > 0 ? score : score / (index + 1);
  });
  const delimiter = DELIMITERS[scores.indexOf(Math.max(...scores))] as string;
  const read = (looseQuotes: boolean): Table => {
    const grid: GridRow[] = [];
    const failure = parseInto(grid, text, delimiter, MAX_ROWS + HEADER_SEARCH_ROWS + 1, looseQuotes);
    if (!failure) return { ...tableOfGrid(grid, options), delimiter };
    // A quote inside an unquoted cell, as in 27" screen, can only be part of the text.
    if (failure.code === "INVALID_OPENING_QUOTE" && !looseQuotes) return read(true);
    throw badRows(
      options.name,
      'a quoted cell in this row does not end properly. Inside one, write a quote as "".',
      failure.line,
    );
  };
  return read(false);
}

/** Adds at most `limit` non-blank rows to `grid`, and returns the parse error that stopped it, if there was one. */
function parseInto(
  grid: GridRow[],
  text: string,
  delimiter: string,
  limit: number,
  looseQuotes: boolean,
): { readonly code: string; readonly line: number } | undefined {
  let [nextLine, skipped] = [1, 0];
  const startOf = (emptyLines: number): number => nextLine + emptyLines - skipped;
  const limitReached = new Error("The row limit was reached.");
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
        if (cells.some(Boolean) && grid.push({ line: startOf(empty_lines), cells }) === limit)
          throw limitReached;
        [nextLine, skipped] = [lines + 1, empty_lines];
        return null;
      },
    });
  } catch (error) {
    if (error instanceof CsvError) return { code: error.code, line: startOf(Number(error.empty_lines)) };
    if (error !== limitReached) throw error;
  }
  return undefined;
}

/**
 * Empties the lines that hold only separators, so that the parser skips them. It is slow on each record whose width is
 * not that of the first, and a spreadsheet may save a million of them. The pattern matches quoted cells only
 * so that the lines inside them stay unchanged.
 */
function withBlankLinesEmptied(text: string, delimiter: string): string {
  const blankLine = `(?<![^\\n])(?:[${delimiter} \\t]|""(?!")){1,50000}(?![^\\n])`;
  const quotedCell = `(?<![^\\n${delimiter}])[^\\S\\n${delimiter}]*(?:"[^"]*")+`;
  return text.replaceAll(new RegExp(`${blankLine}|(${quotedCell})`, "g"), "$1");
}
