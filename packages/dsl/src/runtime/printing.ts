import { entriesOf } from "./dicts.js";
import type { Evaluation } from "./evaluation.js";
import { itemsOf } from "./lists.js";
import { checkResult } from "./result.js";
import { isList, type Value } from "./values.js";

type Scalar = null | boolean | number | string;

interface Notation {
  readonly scalar: (run: Evaluation, value: Scalar) => string;
  readonly comma: string;
  readonly colon: string;
}

const PYTHON_NOTATION: Notation = { scalar: pythonScalar, comma: ", ", colon: ": " };
const JSON_NOTATION: Notation = { scalar: (_run, value) => JSON.stringify(value), comma: ",", colon: ":" };
const NEEDS_ESCAPE = /['"\\]|(?! )[\p{C}\p{Z}]/gu;
const SHORT_ESCAPES: Record<string, string> = { "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };
const STEPS_PER_PIECE = 4;

/** Python's `str()`. */
export function toText(run: Evaluation, value: Value): string {
  if (typeof value === "string") return value;
  checkResult(run, value);
  return print(run, value, PYTHON_NOTATION);
}

/** What `JSON.stringify` gives for a checked result, without calling any `toJSON`. */
export function toJson(run: Evaluation, value: Value): string {
  return print(run, value, JSON_NOTATION);
}

/** Joins strings, after checking the result's size and counting the work. */
export function joinText(run: Evaluation, pieces: readonly string[], separator: string): string {
  const separators = separator.length * Math.max(0, pieces.length - 1);
  run.reserveText(pieces.reduce((length, piece) => length + piece.length, separators));
  return pieces.join(separator);
}

function print(run: Evaluation, value: Value, notation: Notation): string {
  run.spend(STEPS_PER_PIECE);
  if (typeof value === "string") run.scan(value.length);
  if (typeof value !== "object" || value === null) return notation.scalar(run, value);
  const pieces = isList(value)
    ? itemsOf(run, value).map((item) => print(run, item, notation))
    : entriesOf(run, value).map(
        ([key, item]) => print(run, key, notation) + notation.colon + print(run, item, notation),
      );
  const inside = joinText(run, pieces, notation.comma);
  run.checkSize(inside.length + 2);
  return isList(value) ? `[${inside}]` : `{${inside}}`;
}

function pythonScalar(run: Evaluation, value: Scalar): string {
  if (typeof value === "string") return quoteString(run, value);
  if (typeof value === "number") return formatNumber(value);
  if (value === null) return "None";
  return value ? "True" : "False";
}

/** Python turns to an exponent sooner than JavaScript, and gives it at least two digits. */
function formatNumber(number: number): string {
  const magnitude = Math.abs(number);
  if (magnitude === 0 || (magnitude >= 1e-4 && magnitude < 1e16)) return String(number);
  return number.toExponential().replace(/(?<=e[+-])\d$/, "0$&");
}

function quoteString(run: Evaluation, text: string): string {
  // Matching Unicode categories takes as long as several plain scans.
  run.scan(3 * text.length);
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  let escaped = "";
  let start = 0;
  for (const { 0: character, index } of text.matchAll(NEEDS_ESCAPE)) {
    run.spend(2 * STEPS_PER_PIECE);
    escaped += text.slice(start, index) + escapeCharacter(character, quote);
    start = index + character.length;
  }
  return quote + escaped + text.slice(start) + quote;
}

function escapeCharacter(character: string, quote: string): string {
  if (character === "'" || character === '"') return character === quote ? `\\${quote}` : character;
  const hex = (character.codePointAt(0) as number).toString(16);
  if (hex.length <= 2) return SHORT_ESCAPES[character] ?? `\\x${hex.padStart(2, "0")}`;
  return hex.length <= 4 ? `\\u${hex.padStart(4, "0")}` : `\\U${hex.padStart(8, "0")}`;
}
