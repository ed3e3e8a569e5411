import { isBlank, isText, listOf } from "@replicate-agent/core/internal";
import type { ReadOptions, Table } from "./table.js";

/** These are the error values of Excel and Google Sheets in English, and the numbered errors of LibreOffice. */
const ERROR_VALUE =
  /^(#(N\/A|NAME\?|GETTING_DATA|(BLOCKED|BUSY|CALC|CONNECT|DIV\/0|ERROR|EXTERNAL|FIELD|NULL|NUM|PYTHON|REF|SPILL|TIMEOUT|UNKNOWN|VALUE)!)|Err:[57]\d\d)$/;

function isErrorValue(cell: unknown): boolean {
  return isText(cell) && ERROR_VALUE.test(cell);
}

/**
 * Reads the spreadsheet errors in a CSV or TSV table as blank cells, as the XLSX reader does, and gives a notice that
 * lists them. Such a file does not mark its errors, so only the columns for which `isRead` is true are changed. A
 * changed row keeps its text in `originalCells`, and is left out if it holds nothing but errors. A table in any other
 * format is returned as it is.
 */
export function blankErrorCells(
  table: Table,
  isRead: (column: string) => boolean,
  notice: ReadOptions["notice"],
): Table {
  if (table.delimiter === undefined) return table;
  const affected = table.columns.map(
    (column, at) => table.rows.some(({ cells }) => isErrorValue(cells[at])) && isRead(column),
  );
  if (!affected.includes(true)) return table;
  const shouldBlank = (cell: unknown, at: number): boolean => affected[at] === true && isErrorValue(cell);
  const places: string[] = [];
  const rows = table.rows.flatMap((row) => {
    const { line, cells } = row;
    if (!cells.some(shouldBlank)) return [row];
    for (const [at, column] of table.columns.entries())
      if (shouldBlank(cells[at], at)) places.push(`"${column}" on line ${line}`);
    if (cells.every((cell) => isBlank(cell) || isErrorValue(cell))) return [];
    return [
      { line, cells: cells.map((cell, at) => (shouldBlank(cell, at) ? "" : cell)), originalCells: cells },
    ];
  });
  notice(errorCellsMessage(table.name, places));
  return { ...table, rows, readAsBefore: table.readAsBefore ?? (() => table) };
}

export function errorCellsMessage(name: string, places: readonly string[]): string {
  return `${name}: cells that hold an error, such as #N/A, are read as blank: ${listOf(places)}.`;
}
