import { printableJson, withoutToken } from "./safe-text.js";

/** About how many characters a piece has. */
export const PIECE_LENGTH = 65_536;

/**
 * Gives the text of `printableJson` in short pieces, each made when it is asked for. A large run does not fit in one
 * string.
 */
export function* jsonPieces(value: unknown, indent: number = 0, margin: string = "\n"): Generator<string> {
  if (roomAfter(value, PIECE_LENGTH) >= 0) {
    const json = printableJson(isOmitted(value) ? null : value, indent);
    yield margin === "\n" || indent === 0 ? json : json.replaceAll("\n", margin);
  } else if (typeof value === "string") {
    yield '"';
    for (const slice of slicesOf(withoutToken(value))) yield printableJson(slice).slice(1, -1);
    yield '"';
  } else yield* memberPieces(value as object, indent, margin);
}

/** Cuts a text into pieces, and never between the halves of a character. */
export function* slicesOf(text: string): Generator<string> {
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + PIECE_LENGTH;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end += 1;
    yield text.slice(start, end);
  }
}

function* memberPieces(value: object, indent: number, margin: string): Generator<string> {
  const isList = Array.isArray(value);
  const members = isList ? value.entries() : Object.entries(value).filter(([, item]) => !isOmitted(item));
  const inner = margin + " ".repeat(indent);
  let separator = "";
  yield isList ? "[" : "{";
  for (const [key, item] of members) {
    const name = isList ? "" : `${printableJson(key)}:${indent > 0 ? " " : ""}`;
    yield separator + (indent > 0 ? inner : "") + name;
    yield* jsonPieces(item, indent, inner);
    separator = ",";
  }
  yield (indent > 0 && separator ? margin : "") + (isList ? "]" : "}");
}

/** Subtracts a value's rough length from `room`, and stops looking once none is left. */
function roomAfter(value: unknown, room: number): number {
  if (typeof value === "string") return room - value.length - 2;
  if (typeof value !== "object" || value === null || typeof Reflect.get(value, "toJSON") === "function")
    return room - 8;
  let left = room - 2;
  for (const item of Array.isArray(value) ? value : Object.values(value)) {
    left = roomAfter(item, left - 8);
    if (left < 0) break;
  }
  return left;
}

function isOmitted(value: unknown): boolean {
  return value === undefined || typeof value === "function" || typeof value === "symbol";
}
