import { median } from "./timing.js";

export function table(header, rows) {
  const widths = header.map((_, column) =>
    Math.max(3, ...[header, ...rows].map((row) => row[column].length)),
  );
  const line = (cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`;
  return [header, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}

/** Each row is `[what, figure]`. */
export function measures(...rows) {
  return table(["Measure", "Figure"], rows);
}

export function number(figure, digits = 3) {
  const precision =
    figure >= 10 ** digits ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits };
  return figure.toLocaleString("en-US", precision);
}

/** The median, with the range in brackets. */
export function spread(figures, digits) {
  const [middle, least, most] = [median(figures), Math.min(...figures), Math.max(...figures)].map((figure) =>
    number(figure, digits),
  );
  return `${middle} (${least}–${most})`;
}
