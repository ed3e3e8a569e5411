import type { GridLine } from "../grid.js";
import { BLANK } from "./cell.js";
import type { Cells, Worksheet } from "./worksheet.js";

/** What a person sees of a sheet. */
export interface Visible {
  /** By line. A merged value is in every cell of its range. */
  readonly rows: ReadonlyMap<number, Cells>;
  /** The rows that show something. A merged value is only in its first column, so that a title stays one cell wide. */
  readonly grid: readonly GridLine[];
}

export function visiblePart(sheet: Worksheet): Visible {
  const { hiddenRows, hiddenColumns } = sheet;
  const rows = new Map<number, Cells>();
  const texts = new Map<number, string[]>();
  for (const [line, cells] of sheet.rows) {
    if (hiddenRows.has(line)) continue;
    const visible = Array.from(cells, (cell, column) => (hiddenColumns.has(column) ? undefined : cell));
    rows.set(line, visible);
    // A row with no value of its own is only the lower part of a tall row, so merges do not make a row of it.
    if (visible.some((cell) => cell?.shown))
      texts.set(
        line,
        visible.map((cell) => cell?.shown ?? ""),
      );
  }
  for (const range of sheet.merges) {
    const merged = sheet.at(range.top, range.left);
    let first: number | undefined;
    sheet.within(range, (line, column) => {
      const [cells, text] = [rows.get(line), texts.get(line)];
      if (!cells || hiddenColumns.has(column)) return;
      first ??= column;
      cells[column] = merged;
      if (text) text[column] = (column === first ? merged : BLANK).shown;
    });
  }
  return { rows, grid: gridOf(texts) };
}

/** Every value as it is stored, with no regard to formats, merges or hiding. Earlier versions read a sheet so. */
export function storedGrid({ rows }: Worksheet): GridLine[] {
  return gridOf([...rows].map(([line, cells]) => [line, Array.from(cells, (cell) => cell?.stored ?? "")]));
}

function gridOf(texts: Iterable<readonly [number, string[]]>): GridLine[] {
  return [...texts]
    .filter(([, cells]) => cells.some(Boolean))
    .map(([line, cells]) => ({ line, cells: Array.from(cells, (cell) => cell ?? "") }))
    .sort((a, b) => a.line - b.line);
}
