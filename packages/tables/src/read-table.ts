import { extname } from "node:path";
import { badRows, readBytes } from "@replicate-agent/core/internal";
import type { ReadOptions, Table } from "./table.js";

const MAX_BYTES = 20_000_000;
const JSON_EXTENSIONS = [".jsonl", ".ndjson", ".json"];
const OTHER_SPREADSHEETS = [".xls", ".xlsb", ".ods", ".numbers"];
const OTHER_FORMAT = "this format is not read. Save it as XLSX or CSV.";
const ZIP = "504b0304";
/** This is the signature of old Excel files, and also of a workbook that is protected by a password. */
const COMPOUND_FILE = "d0cf11e0";

/**
 * Reads a CSV, TSV, JSON, JSON Lines or XLSX file, and throws an `InputError` that names the cause if it cannot. Each
 * parser is loaded only when a file needs it.
 */
export async function readTable(options: ReadOptions): Promise<Table> {
  const { name, previousEncoding } = options;
  if (OTHER_SPREADSHEETS.includes(extname(name).toLowerCase())) throw badRows(name, OTHER_FORMAT);
  const bytes = await readBytes(name, MAX_BYTES);
  const signature = bytes.toString("hex", 0, 4);
  if (signature === ZIP) return (await import("./xlsx/read-xlsx.js")).readXlsx(bytes, options);
  if (signature === COMPOUND_FILE) {
    const isLocked = bytes.includes("EncryptedPackage", 0, "utf16le");
    throw badRows(name, isLocked ? "it is protected by a password. Save a copy without one." : OTHER_FORMAT);
  }
  const table = await readTextTable(bytes, options);
  if (previousEncoding === undefined || previousEncoding === options.encoding) return table;
  return {
    ...table,
    readAsBefore: () => readTextTable(bytes, { ...options, encoding: previousEncoding, notice: () => {} }),
  };
}

/** Returns the standard name of the encoding that has this label, and throws an `InputError` if there is none. */
export async function resolveEncoding(label: string): Promise<string> {
  return (await import("./decode.js")).encodingOfLabel(label);
}

async function readTextTable(bytes: Buffer, options: ReadOptions): Promise<Table> {
  const { name } = options;
  const { text, encoding } = (await import("./decode.js")).decodeText(bytes, options);
  const isJson = JSON_EXTENSIONS.includes(extname(name).toLowerCase()) || /^\s*(\[\s*)?\{\s*"/.test(text);
  const table = isJson
    ? (await import("./json.js")).readJson(text, options)
    : (await import("./delimited.js")).readDelimited(text, options);
  return { ...table, encoding };
}
