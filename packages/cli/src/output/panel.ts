import type { Style } from "./output.js";
import { oneLine, printable } from "./safe-text.js";
import { pad, truncate, widthOf, wrap } from "./width.js";

export interface Panel {
  readonly title: string;
  readonly body: string;
  readonly width: number;
  readonly border: Style;
  /** Shows only this many lines, from the end of the body. */
  readonly lastLines?: number;
}

/** A box of printable lines, each `width` cells wide. */
export function drawPanel({ title, body, width, border, lastLines = Infinity }: Panel): string[] {
  const inner = width - 4;
  const label = truncate(oneLine(title), inner - 2);
  const text = printable(body).replace(/^\n+/, "").trimEnd();
  const lines = text === "" ? [] : wrap(text, inner).slice(-lastLines);
  return [
    border(`╭─ ${label} ${"─".repeat(Math.max(0, inner - 1 - widthOf(label)))}╮`),
    ...lines.map((line) => `${border("│")} ${pad(line, inner)} ${border("│")}`),
    border(`╰${"─".repeat(width - 2)}╯`),
  ];
}
