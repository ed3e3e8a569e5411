import { ExpressionSyntaxError, excerpt, type Location } from "../errors.js";

const ESCAPE = /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-7]{1,3}|.)/gs;
const SIMPLE_ESCAPES = new Map(
  Object.entries({
    n: "\n",
    t: "\t",
    r: "\r",
    a: "\x07",
    b: "\b",
    f: "\f",
    v: "\v",
    "\n": "",
    "\\": "\\",
    "'": "'",
    '"': '"',
  }),
);

export function isQuote(character: string): boolean {
  return character === '"' || character === "'";
}

/** The offset just past the string literal that opens at `start`, or undefined if it is never closed. */
export function findStringEnd(text: string, start: number): number | undefined {
  const delimiter = delimiterAt(text, start);
  for (let offset = start + delimiter.length; offset < text.length; offset++) {
    if (text[offset] === "\\") offset++;
    else if (text.startsWith(delimiter, offset)) return offset + delimiter.length;
  }
  return undefined;
}

/** The value of a whole literal, given with its quotes. */
export function decodeString(literal: string, { source, position }: Location): string {
  const width = delimiterAt(literal, 0).length;
  return literal
    .slice(width, -width)
    .replace(ESCAPE, (sequence: string, offset: number) =>
      decodeEscape(sequence, { source, position: position + width + offset }),
    );
}

function delimiterAt(text: string, start: number): string {
  const quote = text.charAt(start);
  return text.startsWith(quote.repeat(3), start) ? quote.repeat(3) : quote;
}

function decodeEscape(sequence: string, location: Location): string {
  const letter = sequence.charAt(1);
  if (/[0-7]/.test(letter)) return String.fromCodePoint(Number.parseInt(sequence.slice(1), 8));
  // As in Python, a backslash that starts no escape stays in the string.
  if (!"xuUN".includes(letter)) return SIMPLE_ESCAPES.get(letter) ?? sequence;

  const code = Number.parseInt(sequence.slice(2), 16);
  if (code < 0xd800 || (code > 0xdfff && code <= 0x10ffff)) return String.fromCodePoint(code);
  throw new ExpressionSyntaxError(
    `The escape ${excerpt(sequence.slice(1))} is not a whole character; write \\xNN, \\uNNNN or \\UNNNNNNNN`,
    location,
  );
}
