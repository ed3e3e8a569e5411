import { badRows, isBlank, plainName } from "@replicate-agent/core/internal";
import { assertSize, type Line, MAX_COLUMNS, type Reading, type Table } from "./table.js";

/** How far down a header is looked for, in lines that are not blank. */
export const HEADER_DEPTH: number = 20;

export interface GridLine extends Line {
  readonly cells: readonly string[];
}

export interface GridTable extends Table {
  readonly headerLine: number;
  /** Where each column is in the grid, from 0. */
  readonly positions: readonly number[];
}

export interface Header {
  readonly index: number;
  /** How many of the wanted columns it names. */
  readonly matches: number;
  /** Higher for more matches, and then for more cells. */
  readonly score: number;
}

/** The first line that names the most wanted columns. If none names any, the first that is more than a title. */
export function findHeader(grid: readonly GridLine[], wanted: Reading["wanted"]): Header {
  const candidates = grid.slice(0, HEADER_DEPTH).map(({ cells }, index) => {
    const matches = new Set(cells.map(plainName).filter((name) => wanted.has(name))).size;
    const width = cells.filter((cell) => !isBlank(cell)).length;
    return { index, matches, width, score: matches * MAX_COLUMNS + width };
  });
  const most = Math.max(...candidates.map(({ matches }) => matches));
  const best = candidates.filter(({ matches }) => matches === most);
  return best.find(({ width }) => width > 1) ?? best[0] ?? { index: 0, matches: 0, score: 0 };
}

/** From the lines of a sheet or a delimited file, none of them blank. */
export function tableOfGrid(grid: readonly GridLine[], { name, wanted, notice }: Reading): GridTable {
  const { index } = findHeader(grid, wanted);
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
    lines: body.map(({ line, cells }) => ({ line, cells: used.map((at) => cells[at] ?? "") })),
  };
}
