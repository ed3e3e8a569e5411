import stringWidth from "string-width";
import wrapAnsi from "wrap-ansi";

// Widths are in terminal cells, of which a Chinese character or an emoji takes two.

export function pad(line: string, width: number): string {
  return line + " ".repeat(Math.max(0, width - stringWidth(line)));
}

export function truncate(line: string, width: number): string {
  if (stringWidth(line) <= width) return line;
  const [start] = wrapAnsi(line, Math.max(1, width - 1), { hard: true, wordWrap: false, trim: false }).split(
    "\n",
  );
  return `${start}…`;
}

/** Breaks text between words where it can. An indented line keeps its indent. */
export function wrap(text: string, width: number): string[] {
  return text
    .replaceAll("\t", "    ")
    .split("\n")
    .flatMap((line) => {
      if (stringWidth(line) <= width) return [line];
      const indent = " ".repeat(Math.min(line.search(/[^ ]|$/), width / 2));
      return wrapAnsi(line, width - indent.length, { hard: true })
        .split("\n")
        .map((part) => indent + part);
    });
}
