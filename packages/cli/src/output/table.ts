import { oneLine } from "./safe-text.js";
import { pad, widthOf, wrap } from "./width.js";

export type Row = readonly string[];

const GAP = "  ";
const MIN_COLUMN_WIDTH = 20;

/** Lines in which the cells align. The last column wraps to fit `width`, if that leaves it enough room. */
export function alignColumns(rows: readonly Row[], width: number = Infinity): string[] {
  const cells = rows.map((row) => row.map(oneLine));
  const widths = (cells[0] ?? [])
    .slice(0, -1)
    .map((_, column) => cells.reduce((widest, row) => Math.max(widest, widthOf(row[column] ?? "")), 0));
  return cells.flatMap((row) => {
    const start = widths.map((size, column) => pad(row[column] ?? "", size) + GAP).join("");
    const indent = widthOf(start);
    const last = row.at(-1) ?? "";
    // A single word may be a path or a URL, which is no use in pieces.
    const wraps = width - indent >= MIN_COLUMN_WIDTH && last.includes(" ");
    return (wraps ? wrap(last, width - indent) : [last]).map((line, index) =>
      ((index === 0 ? start : " ".repeat(indent)) + line).trimEnd(),
    );
  });
}
