import type { GridRow } from "../grid.js";
import { BLANK } from "./cell.js";
import type { Cells, Worksheet } from "./worksheet.js";

/** The part of a sheet that is not hidden. */
export interface VisibleSheet {
  /** The cells of each row, by line number. A merged value is in every cell of its range. */
  readonly rows: ReadonlyMap<number, Cells>;
  /** The rows that display text. A merged value is only in its first column, so that a title stays one cell wide. */
  readonly grid: readonly GridRow[];
}

export function visiblePart(sheet: Worksheet): VisibleSheet {
  const { hiddenRows, hiddenColumns } = sheet;
  const rows = new Map<number, Cells>();
  const texts = new Map<number, string[]>();
  for (const [line, cells] of sheet.rows) {
    if (hiddenRows.has(line)) continue;
    const visible = Array.from(cells, (cell, column) => (hiddenColumns.has(column) ? undefined : cell));
    rows.set(line, visible);
    // A row with no value of its own is only the lower part of a merged row, so it is left out of the grid.
    if (visible.some((cell) => cell?.displayed))
      texts.set(
        line,
        visible.map((cell) => cell?.displayed ?? ""),
      );
  }
  for (const range of sheet.merges) {
    const merged = sheet.at(range.top, range.left);
    let first: number | undefined;
    sheet.forEachIn(range, (line, column) => {
      const [cells, text] = [rows.get(line), texts.get(line)];
      if (!cells || hiddenColumns.has(column)) return;
      first ??= column;
      cells[column] = merged;
      if (text) text[column] = (column === first ? merged : BLANK).displayed;
    });
  }
  return { rows, grid: gridOf(texts) };
}

/** Returns every value as it is stored, ignoring formats, merges and hiding, as earlier releases read a sheet. */
export function storedGrid({ rows }: Worksheet): GridRow[] {
  return gridOf([...rows].map(([line, cells]) => [line, Array.from(cells, (cell) => cell?.stored ?? "")]));
}

function gridOf(texts: Iterable<readonly [number, string[]]>): GridRow[] {
  return [...texts]
    .filter(([, cells]) => cells.some(Boolean))
    .map(([line, cells]) => ({ line, cells: Array.from(cells, (cell) => cell ?? "") }))
    .sort((a, b) => a.line - b.line);
}
