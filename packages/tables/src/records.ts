import { isRecord } from "@replicate-agent/core";
import { badRows, isText, plainName } from "@replicate-agent/core/internal";
import { assertSize, type Table, withPlainLineEnds } from "./table.js";

/** From objects and their line numbers. Their values keep their types. */
export function tableOfRecords(records: readonly (readonly [number, unknown])[], name: string): Table {
  const columns: string[] = [];
  /** A row may have several keys of one plain name, such as `notes` and `Notes`. Each is a column. */
  const positions = new Map<string, number[]>();
  const given = records.map(([line, record]) => {
    if (!isRecord(record)) throw badRows(name, "a row must be an object.", line);
    const cells: unknown[] = [];
    for (const [column, cell] of Object.entries(record)) {
      const alike = positions.get(plainName(column)) ?? [];
      positions.set(plainName(column), alike);
      if (alike.every((at) => at in cells)) alike.push(columns.push(column.trim()) - 1);
      assertSize(name, records.length, columns.length);
      if (Number.isInteger(cell) && !Number.isSafeInteger(cell))
        throw badRows(name, `"${column}" is too large a number to be read exactly. Put it in quotes.`, line);
      cells[alike.find((at) => !(at in cells)) as number] = cell;
    }
    return { line, cells };
  });
  const table = { name, columns, lines: given };
  if (!given.some(({ cells }) => cells.some((cell) => isText(cell) && cell.includes("\r")))) return table;
  const lines = given.map(({ line, cells }) => ({
    line,
    cells: cells.map((cell) => (isText(cell) ? withPlainLineEnds(cell) : cell)),
  }));
  return { ...table, lines, former: () => table };
}
