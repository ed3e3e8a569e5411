import { ExpressionError, ExpressionSyntaxError, excerpt, type Location } from "../errors.js";
import { refuseUnsafeName } from "./safety.js";
import { decodeString, findStringEnd, isQuote } from "./string-literal.js";

/** `text` is the token as written. Keywords are symbols, except after a dot, where they are keys. */
export type Token = { readonly text: string; readonly position: number } & (
  | { kind: "name" | "symbol" | "end" }
  | { kind: "number"; value: number }
  | { kind: "string"; value: string }
);

const DIGITS = String.raw`\d(?:_?\d)*`;

/** Python's unsigned decimal number, as a pattern. `float()` reads the same form. */
export const DECIMAL: string = String.raw`(?:${DIGITS}(?:\.(?:${DIGITS})?)?|\.${DIGITS})(?:[eE][+-]?${DIGITS})?`;

const SPACE = /(?:[ \t\n\r\f]|\\\r?\n)*/y;
const NUMBER = new RegExp(
  String.raw`0[xX](?:_?[\da-fA-F])+|0[oO](?:_?[0-7])+|0[bB](?:_?[01])+|${DECIMAL}`,
  "y",
);
const WORD = /[\p{XID_Start}_]\p{XID_Continue}*/uy;
// Operators of other languages are read whole, and any other character alone, so that the parser can explain them.
const SYMBOL = /[=!]==|=>|&&|\|\||\?[?.]|\$\{\{|(?:\*\*|\/\/|<<|>>|[-+*/%&|^@<>=!:])=?|./suy;

const KEYWORDS = new Set(
  `and or not in is if else for True False None true false null
   as assert async await break class continue del elif except finally from global nonlocal
   pass raise return try while with yield`.split(/\s+/),
);

/** Splits `source` into tokens. Unsafe names are refused here, so that bad syntax cannot hide them. */
export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  let position = match(SPACE, { source, position: 0 }).length;
  while (position < source.length) {
    const token = readToken({ source, position }, tokens.at(-1)?.text === ".");
    tokens.push(token);
    position += token.text.length;
    position += match(SPACE, { source, position }).length;
  }
  return tokens;
}

function readToken(location: Location, afterDot: boolean): Token {
  const { source, position } = location;
  if (isQuote(source.charAt(position))) return readString(location);

  const number = match(NUMBER, location);
  if (number) return { kind: "number", text: number, value: numberValue(number, location), position };

  const word = match(WORD, location);
  if (!word) return { kind: "symbol", text: match(SYMBOL, location), position };

  refuseUnsafeName(word, afterDot, location);
  if (/^(?:[fbru]|[fb]r|r[fb])$/i.test(word) && isQuote(source.charAt(position + word.length))) {
    throw new ExpressionSyntaxError(
      'String prefixes such as f"…" are not supported; use + and str()',
      location,
    );
  }
  return { kind: KEYWORDS.has(word) && !afterDot ? "symbol" : "name", text: word, position };
}

function readString(location: Location): Token {
  const { source, position } = location;
  const end = findStringEnd(source, position);
  if (end === undefined) throw new ExpressionSyntaxError("This string is never closed", location);
  const text = source.slice(position, end);
  return { kind: "string", text, value: decodeString(text, location), position };
}

function numberValue(text: string, location: Location): number {
  const digits = text.replaceAll("_", "");
  if (/^0+[1-9]\d*$/.test(digits)) {
    throw new ExpressionSyntaxError("A whole number cannot start with 0", location);
  }
  const value = Number(digits);
  const isWhole = /^(?:\d+$|0[xob])/i.test(digits);
  if (isWhole ? Number.isSafeInteger(value) : Number.isFinite(value)) return value;
  throw new ExpressionError("overflow", `The number ${excerpt(text)} is too large to hold exactly`, location);
}

function match(pattern: RegExp, { source, position }: Location): string {
  pattern.lastIndex = position;
  return pattern.exec(source)?.[0] ?? "";
}
