import { isRecord } from "@replicate-agent/core";
import { badRows, excerpt, lineAt, plainName } from "@replicate-agent/core/internal";
import { createScanner, visit } from "jsonc-parser";
import { tableOfRecords } from "./records.js";
import { assertSize, type ReadOptions, type Table } from "./table.js";

const MAX_DEPTH = 200;
const TRAILING_COMMA = "this line has a trailing comma, which JSON does not allow. Remove the comma.";

// The messages of JSON.parse quote the text, which may hold a secret, so they are never passed on.

/** Reads a JSON array of rows, or JSON Lines. */
export function readJson(text: string, options: ReadOptions): Table {
  const { name } = options;
  if (/^\s*\[/.test(text)) return tableOfRecords(readArray(text, name), name);
  assertNotWrapped(text, options);
  return tableOfRecords(readLines(text, name), name);
}

/**
 * Refuses a file that is one object around the list of rows, such as `{"rows": [...]}`. An object on a single line is
 * also valid JSON Lines, so it is refused only if its list is named `rows` or holds objects with expected columns.
 */
function assertNotWrapped(text: string, { name, expectedColumns }: ReadOptions): void {
  const hasExpectedKey = (value: unknown): boolean =>
    isRecord(value) && Object.keys(value).some((key) => expectedColumns.has(plainName(key)));
  const whole = parseIfValid(text);
  if (!isRecord(whole) || hasExpectedKey(whole)) return;
  const isMultiline = text.trim().includes("\n");
  const key = Object.keys(whole).find((candidate) => {
    const list = whole[candidate];
    return (
      Array.isArray(list) && (candidate === "rows" || list.some(isMultiline ? isRecord : hasExpectedKey))
    );
  });
  if (key === undefined) return;
  throw badRows(
    name,
    `the rows are inside an object, under the key ${JSON.stringify(excerpt(key, 60))}. Remove that object, so that the file is only the array of rows.`,
  );
}

function parseIfValid(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Whether a line has a comma before a closing bracket, or after a complete object. Commas in strings do not count. */
function hasTrailingComma(line: string): boolean {
  const source = line.trim();
  if (source.endsWith(",") && isRecord(parseIfValid(source.slice(0, -1)))) return true;
  const scanner = createScanner(source, true);
  let previous = "";
  while (scanner.getPosition() < source.length) {
    scanner.scan();
    const current = source.charAt(scanner.getTokenOffset());
    if (previous === "," && (current === "]" || current === "}")) return true;
    previous = current;
  }
  return false;
}

function readLines(text: string, name: string): [number, unknown][] {
  const lines = text
    .split("\n")
    .flatMap((source, at) => (source.trim() === "" ? [] : [{ source, line: at + 1 }]));
  assertSize(name, lines.length, 0);
  return lines.map(({ source, line }) => {
    try {
      return [line, JSON.parse(source)];
    } catch {
      if (hasTrailingComma(source)) throw badRows(name, TRAILING_COMMA, line);
      throw badRows(
        name,
        "this line is not valid JSON. Write one array of rows, or one whole object on each line.",
        line,
      );
    }
  });
}

function readArray(text: string, name: string): [number, unknown][] {
  const lines: number[] = [];
  let depth = 0;
  const noteValue = (line: number): void => {
    if (depth === 1) assertSize(name, lines.push(line + 1), 0);
  };
  const enter = (_offset: number, _length: number, line: number): void => {
    noteValue(line);
    if (++depth > MAX_DEPTH)
      throw badRows(name, `it is nested more than ${MAX_DEPTH} levels deep.`, line + 1);
  };
  const leave = (): void => {
    depth--;
  };
  visit(
    text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onLiteralValue: (_value, _offset, _length, line) => noteValue(line),
      onError(_code, offset, _length, line) {
        // The parser reports a trailing comma at the bracket after it, which may be on a later line.
        const before = text.slice(0, offset).trimEnd();
        if (before.endsWith(",") && /[\]}]/.test(text.charAt(offset)))
          throw badRows(name, TRAILING_COMMA, lineAt(text, before.length));
        if (depth === 0 && text.charAt(offset) === "," && text.slice(offset + 1).trim() === "")
          throw badRows(name, TRAILING_COMMA, line + 1);
        throw badRows(name, "this line is not valid JSON.", line + 1);
      },
    },
    { disallowComments: true },
  );
  return (JSON.parse(text) as unknown[]).map((row, at) => [lines[at] as number, row]);
}
