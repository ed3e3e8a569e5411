import { badRows } from "@replicate-agent/core/internal";
import { visit } from "jsonc-parser";
import { tableOfRecords } from "./records.js";
import { assertSize, type Table } from "./table.js";

const MAX_DEPTH = 200;

// The messages of JSON.parse quote the text, which may hold a secret, so they are never passed on.

/** Reads a JSON array of rows, or JSON Lines. */
export function readJson(text: string, name: string): Table {
  return tableOfRecords(/^\s*\[/.test(text) ? readArray(text, name) : readLines(text, name), name);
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
      onError(_code, _offset, _length, line) {
        throw badRows(name, "this line is not valid JSON.", line + 1);
      },
    },
    { disallowComments: true },
  );
  return (JSON.parse(text) as unknown[]).map((row, at) => [lines[at] as number, row]);
}
