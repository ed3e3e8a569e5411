import { ExpressionSyntaxError } from "../errors.js";
import { findStringEnd, isQuote } from "./string-literal.js";

const OPEN = "${{";
const CLOSE = "}}";

export interface Piece {
  readonly kind: "text" | "hole";
  readonly text: string;
}

/** Splits a template into non-empty runs of text and the trimmed sources of its holes. */
export function splitTemplate(template: string): Piece[] {
  const pieces: Piece[] = [];
  let offset = 0;
  for (let open = template.indexOf(OPEN); open >= 0; open = template.indexOf(OPEN, offset)) {
    const close = findClose(template, open);
    if (open > offset) pieces.push({ kind: "text", text: template.slice(offset, open) });
    pieces.push({ kind: "hole", text: template.slice(open + OPEN.length, close).trim() });
    offset = close + CLOSE.length;
  }
  if (offset < template.length) pieces.push({ kind: "text", text: template.slice(offset) });
  return pieces;
}

/** The first `}}` that is outside every string and dict of the hole. */
function findClose(template: string, open: number): number {
  let openDicts = 0;
  let offset = open + OPEN.length;
  while (offset < template.length) {
    if (openDicts === 0 && template.startsWith(CLOSE, offset)) return offset;
    const character = template.charAt(offset);
    if (character === "{") openDicts++;
    if (character === "}" && openDicts > 0) openDicts--;
    offset = isQuote(character) ? (findStringEnd(template, offset) ?? template.length) : offset + 1;
  }
  throw new ExpressionSyntaxError(`This ${OPEN} is never closed by ${CLOSE}; check its quotes and braces`, {
    source: template,
    position: open,
  });
}
