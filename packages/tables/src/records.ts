import { isRecord } from "@replicate-agent/core";
import { badRows, isText, plainName } from "@replicate-agent/core/internal";
import { assertSize, normalizeLineEndings, type Table } from "./table.js";

/** Makes a table from pairs of a line number and an object. The values keep their types. */
export function tableOfRecords(records: readonly (readonly [number, unknown])[], name: string): Table {
  const columns: string[] = [];
  /** A row may have several keys with the same normalised name, such as `notes` and `Notes`. Each key is a column. */
  const positions = new Map<string, number[]>();
  const originalRows = records.map(([line, record]) => {
    if (!isRecord(record)) throw badRows(name, "a row must be an object.", line);
    const cells: unknown[] = [];
    for (const [column, cell] of Object.entries(record)) {
      const sameName = positions.get(plainName(column)) ?? [];
      positions.set(plainName(column), sameName);
      if (sameName.every((at) => at in cells)) sameName.push(columns.push(column.trim()) - 1);
      assertSize(name, records.length, columns.length);
      if (Number.isInteger(cell) && !Number.isSafeInteger(cell))
        throw badRows(name, `"${column}" is too large a number to be read exactly. Put it in quotes.`, line);
      cells[sameName.find((at) => !(at in cells)) as number] = cell;
    }
    return { line, cells };
  });
  const table = { name, columns, rows: originalRows };
  if (!originalRows.some(({ cells }) => cells.some((cell) => isText(cell) && cell.includes("\r"))))
    return table;
  const rows = originalRows.map(({ line, cells }) => ({
    line,
    cells: cells.map((cell) => (isText(cell) ? normalizeLineEndings(cell) : cell)),
  }));
  return { ...table, rows, readAsBefore: () => table };
}
