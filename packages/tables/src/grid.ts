import { badRows, isBlank, plainName } from "@replicate-agent/core/internal";
import { assertSize, MAX_COLUMNS, type ReadOptions, type Table, type TableRow } from "./table.js";

/** The header is looked for in this many non-blank rows at the top of a file. */
export const HEADER_SEARCH_ROWS: number = 20;

export interface GridRow extends TableRow {
  readonly cells: readonly string[];
}

export interface GridTable extends Table {
  readonly headerLine: number;
  /** The index of each column in the grid, counted from 0. */
  readonly positions: readonly number[];
}

export interface Header {
  readonly index: number;
  /** The number of expected columns that the header names. */
  readonly matches: number;
  /** The score ranks headers by their matches first, and by their number of cells second. */
  readonly score: number;
}

/**
 * Finds the row that names the most expected columns. Among equal rows, the first with more than one cell is chosen,
 * because a row of one cell is usually a title.
 */
export function findHeader(
  grid: readonly GridRow[],
  expectedColumns: ReadOptions["expectedColumns"],
): Header {
  const candidates = grid.slice(0, HEADER_SEARCH_ROWS).map(({ cells }, index) => {
    const matches = new Set(cells.map(plainName).filter((name) => expectedColumns.has(name))).size;
    const width = cells.filter((cell) => !isBlank(cell)).length;
    return { index, matches, width, score: matches * MAX_COLUMNS + width };
  });
  const mostMatches = Math.max(...candidates.map(({ matches }) => matches));
  const best = candidates.filter(({ matches }) => matches === mostMatches);
  return best.find(({ width }) => width > 1) ?? best[0] ?? { index: 0, matches: 0, score: 0 };
}

/** Makes a table from the non-blank rows of a sheet or a delimited file. */
export function tableOfGrid(
  grid: readonly GridRow[],
  { name, expectedColumns, notice }: ReadOptions,
): GridTable {
  const { index } = findHeader(grid, expectedColumns);
  const header = grid[index];
  if (!header) throw badRows(name, "it is empty.");
  if (index > 0) notice(`${name}: line ${header.line} is the header, and what is above it is left out.`);
  const width = header.cells.findLastIndex((cell) => !isBlank(cell)) + 1;
  const body = grid.slice(index + 1);
  assertSize(name, body.length, width);
  for (const { line, cells } of body) {
    if (!cells.slice(width).every(isBlank))
      throw badRows(
        name,
        `this row has more cells than the header's ${width}. Name every column, and quote cells that hold the separator.`,
        line,
      );
    if (header.cells.every((title, at) => title === (cells[at] ?? "")))
      throw badRows(name, "the header is repeated here. Remove this line.", line);
  }
  const used = header.cells
    .slice(0, width)
    .flatMap((title, at) => (title !== "" || body.some(({ cells }) => !isBlank(cells[at])) ? [at] : []));
  const columns = used.map((at) => header.cells[at] || `column_${at + 1}`);
  return {
    name,
    columns,
    headerLine: header.line,
    positions: used,
    rows: body.map(({ line, cells }) => ({ line, cells: used.map((at) => cells[at] ?? "") })),
  };
}
