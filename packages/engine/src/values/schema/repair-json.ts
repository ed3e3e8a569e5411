import { jsonrepair } from "jsonrepair";

/** A string, or a comment. An apostrophe opens a string only where a key or a value can begin. */
const STRING_OR_COMMENT =
  /"(?:[^"\\]|\\.)*"?|(?<=[{[,:]\s*)'(?:[^'\\]|\\.)*'?|(?<=[\s,{[])\/\/[^\n]*|\/\*.*?\*\//sy;
/** Matches the start of JSON, but not prose in brackets. */
const JSON_START = /^(\{\s*(["'“/]|[\w$]+\s*:)|\[\s*(["'“{[/]|-?[\d.]+\s*,|(true|false)\b))/i;
/** An ellipsis, or a value that is missing or only a placeholder. A repair would have to make something up. */
const GAP = /\.\.\.|…|:\s*(?!(true|false|null|none)\b)[a-z<,}\]]/i;

interface Span {
  readonly text: string;
  /** The text without its strings and comments. */
  readonly syntax: string;
  readonly isClosed: boolean;
}

/** Gives a list that holds the text's JSON value, or an empty list if the text is not JSON. */
export function parseJson(text: string): unknown[] {
  try {
    return [JSON.parse(text)];
  } catch {
    return [];
  }
}

/**
 * Like `parseJson`, but also reads one whole object or list with such slips as a trailing comma, single quotes or
 * comments. An unclosed object or list is not read, although the repair library would close it.
 */
export function parseNearJson(text: string): unknown[] {
  const strict = parseJson(text);
  if (strict.length > 0) return strict;
  const [span] = spansIn(text);
  if (!span?.isClosed || span.text !== text.trim()) return [];
  if (!JSON_START.test(span.text) || GAP.test(span.syntax)) return [];
  try {
    return parseJson(jsonrepair(span.text));
  } catch {
    return [];
  }
}

/** The outermost `{…}` and `[…]` in a text that close. */
export function closedSpans(text: string): string[] {
  return spansIn(text).flatMap((span) => (span.isClosed ? [span.text] : []));
}

/** Whether the text stops in the middle of a JSON object or list. */
export function endsInsideJson(text: string): boolean {
  const last = spansIn(text).at(-1);
  return last !== undefined && !last.isClosed && JSON_START.test(last.text);
}

function spansIn(text: string): Span[] {
  const spans: Span[] = [];
  let start = 0;
  let depth = 0;
  let syntax = "";
  for (let at = 0; at < text.length; at += 1) {
    const character = text.charAt(at);
    if (character === "{" || character === "[") {
      if (depth++ === 0) [start, syntax] = [at, ""];
    } else if (depth === 0) continue;
    STRING_OR_COMMENT.lastIndex = at;
    if ("\"'/".includes(character) && STRING_OR_COMMENT.test(text)) {
      at = STRING_OR_COMMENT.lastIndex - 1;
      if (character !== "/") syntax += '""';
      continue;
    }
    syntax += character;
    if ((character === "}" || character === "]") && --depth === 0)
      spans.push({ text: text.slice(start, at + 1), syntax, isClosed: true });
  }
  return depth === 0 ? spans : [...spans, { text: text.slice(start), syntax, isClosed: false }];
}
