import stringWidth from "string-width";

// Widths are in terminal cells, of which a Chinese character or an emoji takes two. Measuring is slow, and quadratic
// in a text's length, so text is taken in short pieces and each character is measured once. General wrapping
// libraries, which do neither, take minutes over a long reply.

const PIECE = / +|[^ ]{1,200}/gu;
const ASCII = /^[ -~]*$/;
const segmenter = new Intl.Segmenter();
const measured = new Map<string, number>();

export function widthOf(line: string): number {
  if (ASCII.test(line)) return line.length;
  return charactersOf(line).reduce((sum, character) => sum + cellsOf(character), 0);
}

export function pad(line: string, width: number): string {
  return line + " ".repeat(Math.max(0, width - widthOf(line)));
}

export function truncate(line: string, width: number): string {
  if (widthOf(line) <= width) return line;
  let room = width - 1;
  const kept = charactersOf(line).filter((character) => {
    room -= cellsOf(character);
    return room >= 0;
  });
  return `${kept.join("")}…`;
}

/** Breaks text between words, and inside a word that is wider than a line. */
export function wrap(text: string, width: number): string[] {
  return text
    .replaceAll("\t", "    ")
    .split("\n")
    .flatMap((line) => wrapLine(line, width));
}

function wrapLine(line: string, width: number): string[] {
  const rows: string[] = [];
  let row = "";
  let used = 0;
  const add = (part: string, cells: number): void => {
    if (used + cells > width) {
      if (row.trim() !== "") rows.push(row.trimEnd());
      row = "";
      used = 0;
      if (part.startsWith(" ")) return;
    }
    row += part;
    used += cells;
  };
  for (const piece of line.trimEnd().match(PIECE) ?? []) {
    const cells = widthOf(piece);
    if (cells <= width || piece.startsWith(" ")) add(piece, cells);
    else for (const character of charactersOf(piece)) add(character, cellsOf(character));
  }
  return [...rows, row];
}

/** What a reader takes for one character, such as a letter with its accents. */
function charactersOf(text: string): string[] {
  return (text.match(PIECE) ?? []).flatMap((piece) =>
    ASCII.test(piece) ? [...piece] : Array.from(segmenter.segment(piece), ({ segment }) => segment),
  );
}

function cellsOf(character: string): number {
  const cells = measured.get(character) ?? stringWidth(character);
  measured.set(character, cells);
  return cells;
}
