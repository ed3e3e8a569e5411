import { messageOf } from "@replicate-agent/core";
import { badRows, listOf, plainName } from "@replicate-agent/core/internal";
import { findHeader, type GridTable, tableOfGrid } from "../grid.js";
import { MAX_COLUMNS, type Reading, type Table } from "../table.js";
import { Archive } from "./archive.js";
import { BLANK } from "./cell.js";
import { problemWith, textFor } from "./cell-input.js";
import { storedGrid, type Visible, visiblePart } from "./visible.js";
import { readWorkbook } from "./workbook.js";
import { addressOf, readWorksheet, type Worksheet } from "./worksheet.js";

interface NamedSheet extends Visible {
  readonly name: string;
  readonly whole: Worksheet;
}

/** Reads the one visible sheet of an XLSX file that has the wanted columns, as it is shown. */
export function readXlsx(bytes: Uint8Array, reading: Reading): Table {
  const sheet = chooseSheet(visibleSheets(bytes, reading), reading);
  const { whole } = sheet;
  if (whole.beyond) {
    const problem = `the cell ${whole.beyond} is beyond the limit of ${MAX_COLUMNS} columns. Clear it.`;
    throw badRows(reading.name, problem);
  }
  noteHidden(whole, reading);
  const table = tableOfGrid(sheet.grid, reading);
  return {
    ...table,
    lines: inputLines(sheet, table, reading),
    former: () => tableOfGrid(storedGrid(whole), { ...reading, notice: () => {} }),
  };
}

/** Those that are not empty. */
function visibleSheets(bytes: Uint8Array, { name, notice }: Reading): NamedSheet[] {
  try {
    const archive = new Archive(bytes);
    const workbook = readWorkbook(archive);
    const hidden = workbook.tabs.filter(({ isHidden }) => isHidden).map((tab) => `"${tab.name}"`);
    if (hidden.length > 0) notice(`${name}: hidden sheets are left out: ${listOf(hidden)}.`);
    return workbook.tabs
      .filter(({ isHidden }) => !isHidden)
      .map((tab) => {
        const whole = readWorksheet(archive, tab.path, workbook);
        return { name: tab.name, whole, ...visiblePart(whole) };
      })
      .filter(({ grid, whole }) => grid.length > 0 || whole.beyond);
  } catch (cause) {
    throw badRows(name, `cannot be read as XLSX (${messageOf(cause)}). Save it as CSV.`);
  }
}

function chooseSheet(sheets: readonly NamedSheet[], { name, wanted, notice }: Reading): NamedSheet {
  const matches = sheets.map(({ grid }) => findHeader(grid, wanted).matches);
  const fitting = sheets.filter((_, at) => matches[at] === Math.max(...matches));
  const [chosen] = fitting;
  if (!chosen) throw badRows(name, "it is empty.");
  if (fitting.length > 1) {
    const names = listOf(fitting.map((sheet) => `"${sheet.name}"`));
    throw badRows(name, `the rows could be in any of the sheets ${names}. Save one as a file of its own.`);
  }
  if (sheets.length > 1) notice(`${name}: the rows are taken from the sheet "${chosen.name}".`);
  return chosen;
}

function noteHidden(sheet: Worksheet, { name, wanted, notice }: Reading): void {
  const rows = [...sheet.hiddenRows].filter((line) => sheet.rows.get(line)?.some((cell) => cell?.stored));
  if (rows.length > 0) notice(`${name}: hidden or filtered-out rows are skipped: ${rows.length}.`);
  if (sheet.hiddenColumns.size === 0) return;
  const grid = storedGrid(sheet);
  const titles = grid[findHeader(grid, wanted).index]?.cells ?? [];
  const columns = titles.filter((title, at) => title && sheet.hiddenColumns.has(at));
  if (columns.length > 0)
    notice(`${name}: hidden columns are left out: ${listOf(columns.map((title) => `"${title}"`))}.`);
}

/** The table's lines, with each cell in the form that its column's input wants. */
function inputLines({ rows }: Visible, table: GridTable, { name, wanted, notice }: Reading): Table["lines"] {
  const columns = table.positions.map((position, at) => {
    return { position, want: wanted.get(plainName(table.columns[at] as string)) };
  });
  const shown = new Set(table.lines.map(({ line }) => line));
  const errors: string[] = [];
  const lines = [...rows].flatMap(([line, all]) => {
    if (line <= table.headerLine) return [];
    const cells = columns.map(({ position, want }) => {
      const cell = all[position] ?? BLANK;
      const problem = problemWith(want, cell, shown.has(line));
      if (problem) throw badRows(name, `the cell ${addressOf(line, position)} ${problem}`, line);
      if (cell.lack === "error") errors.push(addressOf(line, position));
      return textFor(want, cell);
    });
    // A row may show nothing but a picture that a formula links to.
    const isRow = shown.has(line) || columns.some(({ position }, at) => all[position]?.lack && cells[at]);
    return isRow ? [{ line, cells }] : [];
  });
  if (errors.length > 0)
    notice(`${name}: cells that hold an error, such as #N/A, are read as blank: ${listOf(errors)}.`);
  return lines.sort((a, b) => a.line - b.line);
}
