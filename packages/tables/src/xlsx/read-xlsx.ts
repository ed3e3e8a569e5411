import { messageOf } from "@replicate-agent/core";
import { badRows, listOf, plainName } from "@replicate-agent/core/internal";
import { errorCellsMessage } from "../error-cells.js";
import { findHeader, type GridTable, tableOfGrid } from "../grid.js";
import { MAX_COLUMNS, type ReadOptions, type Table } from "../table.js";
import { Archive } from "./archive.js";
import { BLANK } from "./cell.js";
import { cellProblem, cellText } from "./cell-input.js";
import { storedGrid, type VisibleSheet, visiblePart } from "./visible.js";
import { readWorkbook } from "./workbook.js";
import { addressOf, readWorksheet, type Worksheet } from "./worksheet.js";

interface NamedSheet extends VisibleSheet {
  readonly name: string;
  readonly worksheet: Worksheet;
}

/** Reads the visible sheet that has the most expected columns, with its cells as they are displayed. */
export function readXlsx(bytes: Uint8Array, options: ReadOptions): Table {
  const sheet = chooseSheet(visibleSheets(bytes, options), options);
  const { worksheet } = sheet;
  if (worksheet.firstCellOverLimit) {
    const problem = `the cell ${worksheet.firstCellOverLimit} is beyond the limit of ${MAX_COLUMNS} columns. Clear it.`;
    throw badRows(options.name, problem);
  }
  reportHidden(worksheet, options);
  const table = tableOfGrid(sheet.grid, options);
  return {
    ...table,
    rows: readRows(sheet, table, options),
    readAsBefore: () => tableOfGrid(storedGrid(worksheet), { ...options, notice: () => {} }),
  };
}

/** Reads the sheets that are neither hidden nor empty. */
function visibleSheets(bytes: Uint8Array, { name, notice }: ReadOptions): NamedSheet[] {
  try {
    const archive = new Archive(bytes);
    const workbook = readWorkbook(archive);
    const hidden = workbook.sheets.filter(({ isHidden }) => isHidden).map((entry) => `"${entry.name}"`);
    if (hidden.length > 0) notice(`${name}: hidden sheets are left out: ${listOf(hidden)}.`);
    return workbook.sheets
      .filter(({ isHidden }) => !isHidden)
      .map((entry) => {
        const worksheet = readWorksheet(archive, entry.path, workbook);
        return { name: entry.name, worksheet, ...visiblePart(worksheet) };
      })
      .filter(({ grid, worksheet }) => grid.length > 0 || worksheet.firstCellOverLimit);
  } catch (cause) {
    throw badRows(name, `cannot be read as XLSX (${messageOf(cause)}). Save it as CSV.`);
  }
}

function chooseSheet(
  sheets: readonly NamedSheet[],
  { name, expectedColumns, notice }: ReadOptions,
): NamedSheet {
  const matches = sheets.map(({ grid }) => findHeader(grid, expectedColumns).matches);
  const candidates = sheets.filter((_, at) => matches[at] === Math.max(...matches));
  const [chosen] = candidates;
  if (!chosen) throw badRows(name, "it is empty.");
  if (candidates.length > 1) {
    const names = listOf(candidates.map((sheet) => `"${sheet.name}"`));
    throw badRows(name, `the rows could be in any of the sheets ${names}. Save one as a file of its own.`);
  }
  if (sheets.length > 1) notice(`${name}: the rows are taken from the sheet "${chosen.name}".`);
  return chosen;
}

function reportHidden(sheet: Worksheet, { name, expectedColumns, notice }: ReadOptions): void {
  const rows = [...sheet.hiddenRows].filter((line) => sheet.rows.get(line)?.some((cell) => cell?.stored));
  if (rows.length > 0) notice(`${name}: hidden or filtered-out rows are skipped: ${rows.length}.`);
  if (sheet.hiddenColumns.size === 0) return;
  const grid = storedGrid(sheet);
  const titles = grid[findHeader(grid, expectedColumns).index]?.cells ?? [];
  const columns = titles.filter((title, at) => title && sheet.hiddenColumns.has(at));
  if (columns.length > 0)
    notice(`${name}: hidden columns are left out: ${listOf(columns.map((title) => `"${title}"`))}.`);
}

/** Returns the table's rows, with each cell in the form that the type of its column asks for. */
function readRows(
  sheet: VisibleSheet,
  table: GridTable,
  { name, expectedColumns, notice }: ReadOptions,
): Table["rows"] {
  const columns = table.positions.map((position, at) => {
    return { position, type: expectedColumns.get(plainName(table.columns[at] as string)) };
  });
  const linesWithText = new Set(table.rows.map(({ line }) => line));
  const errors: string[] = [];
  const rows = [...sheet.rows].flatMap(([line, all]) => {
    if (line <= table.headerLine) return [];
    const cells = columns.map(({ position, type }) => {
      const cell = all[position] ?? BLANK;
      const problem = cellProblem(type, cell, linesWithText.has(line));
      if (problem) throw badRows(name, `the cell ${addressOf(line, position)} ${problem}`, line);
      if (cell.issue === "error") errors.push(addressOf(line, position));
      return cellText(type, cell);
    });
    // A row may show nothing but a picture that a formula links to.
    const isRow =
      linesWithText.has(line) || columns.some(({ position }, at) => all[position]?.issue && cells[at]);
    return isRow ? [{ line, cells }] : [];
  });
  if (errors.length > 0) notice(errorCellsMessage(name, errors));
  return rows.sort((a, b) => a.line - b.line);
}
