import { messageOf } from "@replicate-agent/core";
import { strFromU8, unzipSync } from "fflate";
import readWorkbook from "read-excel-file/universal";
import { listOf, megabytes } from "../../values/text.js";
import { findHeader, type GridLine, tableOfGrid } from "./grid.js";
import { badRows, type Reading, type Table } from "./table.js";

const MAX_UNPACKED_BYTES = 100_000_000;

/** Reads the one sheet of an XLSX file that has the wanted columns. */
export async function readXlsx(bytes: Uint8Array, reading: Reading): Promise<Table> {
  const { name, wanted, notice } = reading;
  const sheets = await sheetsOf(bytes).catch((cause) => {
    throw badRows(name, `cannot be read as XLSX (${messageOf(cause)}). Save it as CSV.`);
  });
  const errors = errorCellsOf(bytes);
  if (errors.length > 0)
    notice(`${name}: cells that hold an error, such as #N/A, are read as blank: ${listOf(errors)}.`);
  const matches = sheets.map(({ grid }) => findHeader(grid, wanted).matches);
  const fitting = sheets.filter((_, at) => matches[at] === Math.max(...matches));
  const [chosen] = fitting;
  if (fitting.length > 1) {
    const names = listOf(fitting.map(({ sheet }) => `"${sheet}"`));
    throw badRows(name, `the rows could be in any of the sheets ${names}. Save one as a file of its own.`);
  }
  if (chosen && sheets.length > 1) notice(`${name}: the rows are taken from the sheet "${chosen.sheet}".`);
  return tableOfGrid(chosen?.grid ?? [], reading);
}

/** Those that are not empty. */
async function sheetsOf(bytes: Uint8Array): Promise<{ sheet: string; grid: GridLine[] }[]> {
  let unpacked = 0;
  unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (/\.(xml|rels)$/.test(name)) unpacked += originalSize;
      return false;
    },
  });
  if (unpacked > MAX_UNPACKED_BYTES)
    throw new Error(`unpacked, it is over the limit of ${megabytes(MAX_UNPACKED_BYTES)}`);
  const sheets = await readWorkbook(new Uint8Array(bytes).buffer, { parseNumber: numberAsShown });
  return sheets
    .map(({ sheet, data }) => ({
      sheet,
      grid: data
        .map((row, at) => ({ line: at + 1, cells: row.map(textOfCell) }))
        .filter(({ cells }) => cells.some(Boolean)),
    }))
    .filter(({ grid }) => grid.length > 0);
}

/** Their addresses, in any sheet. The workbook reader does not tell them from blank cells. */
function errorCellsOf(bytes: Uint8Array): string[] {
  const sheets = unzipSync(bytes, { filter: ({ name }) => /worksheets\/[^/]+\.xml$/.test(name) });
  return Object.values(sheets).flatMap((xml) =>
    (strFromU8(xml).match(/<(?:\w+:)?c [^<>]*\bt="e"[^<>]*>/g) ?? []).map(
      (tag) => / r="(\w+)"/.exec(tag)?.[1] ?? "?",
    ),
  );
}

/** Spreadsheets show 15 digits, and store 19.9 as 19.899999999999999. */
function numberAsShown(stored: string): string {
  return /^-?\d+$/.test(stored) ? stored : String(Number(Number(stored).toPrecision(15)));
}

function textOfCell(cell: unknown): string {
  if (cell instanceof Date) return textOfDate(cell);
  return String(cell ?? "").replaceAll(/\r\n?/g, "\n");
}

const DAY_ZERO = Date.UTC(1899, 11, 30);
const LONGEST_DURATION_MS = 60 * 86_400_000;

/** A time or a duration is stored as a date soon after a workbook's day zero. */
function textOfDate(date: Date): string {
  const ms = Math.round(date.getTime() / 1000) * 1000;
  const text = new Date(ms).toISOString();
  const elapsed = ms - DAY_ZERO;
  if (elapsed < 0 || elapsed >= LONGEST_DURATION_MS) return text.replace(/(T00:00:00)?\.\d+Z$/, "");
  return `${String(Math.floor(elapsed / 3_600_000)).padStart(2, "0")}${text.slice(13, 19)}`;
}
