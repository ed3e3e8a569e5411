import { isRecord } from "@replicate-agent/core";
import { assertSize, badRows, plainName, type Table } from "./table.js";

export function readJsonLines(text: string, name: string): Table {
  const lines = text
    .split("\n")
    .flatMap((source, at) => (source.trim() === "" ? [] : [{ source, line: at + 1 }]));
  assertSize(name, lines.length, 0);
  const records = lines.map(({ source, line }): [number, unknown] => {
    try {
      return [line, JSON.parse(source)];
    } catch {
      // The parser's own message quotes the line, which may hold a secret.
      throw badRows(name, "this line is not valid JSON. JSON Lines has one whole object on each line.", line);
    }
  });
  return tableOfRecords(records, name);
}

/** From objects and their line numbers. Their values keep their types. */
export function tableOfRecords(records: readonly (readonly [number, unknown])[], name: string): Table {
  const columns: string[] = [];
  const positions = new Map<string, number>();
  const lines = records.map(([line, record]) => {
    if (!isRecord(record))
      throw badRows(name, "a row must be an object, and each is on a line of its own.", line);
    const cells: unknown[] = [];
    for (const [column, cell] of Object.entries(record)) {
      const at = positions.get(plainName(column)) ?? columns.push(column.trim()) - 1;
      positions.set(plainName(column), at);
      assertSize(name, records.length, columns.length);
      if (at in cells) throw badRows(name, `two keys are named "${column}".`, line);
      if (Number.isInteger(cell) && !Number.isSafeInteger(cell))
        throw badRows(name, `"${column}" is too large a number to be read exactly. Put it in quotes.`, line);
      cells[at] = cell;
    }
    return { line, cells };
  });
  return { name, columns, lines };
}
