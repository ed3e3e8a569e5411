import { extname } from "node:path";
import { badRows, readBytes } from "@replicate-agent/core/internal";
import type { Reading, Table } from "./table.js";

const MAX_BYTES = 20_000_000;
const JSON_EXTENSIONS = [".jsonl", ".ndjson", ".json"];
const OTHER_SPREADSHEETS = [".xls", ".xlsb", ".ods", ".numbers"];
const OTHER_FORMAT = "this format is not read. Save it as XLSX or CSV.";
const ZIP = "504b0304";
/** The container of old Excel files, which also wraps a workbook that has a password. */
const COMPOUND_FILE = "d0cf11e0";

/** Reads a rows file. Each parser is loaded only when it is needed. */
export async function readTable(reading: Reading): Promise<Table> {
  const { name, formerEncoding } = reading;
  if (OTHER_SPREADSHEETS.includes(extname(name).toLowerCase())) throw badRows(name, OTHER_FORMAT);
  const bytes = await readBytes(name, MAX_BYTES);
  const signature = bytes.toString("hex", 0, 4);
  if (signature === ZIP) return (await import("./xlsx/read-xlsx.js")).readXlsx(bytes, reading);
  if (signature === COMPOUND_FILE) {
    const isLocked = bytes.includes("EncryptedPackage", 0, "utf16le");
    throw badRows(name, isLocked ? "it is protected by a password. Save a copy without one." : OTHER_FORMAT);
  }
  const table = await readTextTable(bytes, reading);
  if (formerEncoding === undefined || formerEncoding === reading.encoding) return table;
  return {
    ...table,
    former: () => readTextTable(bytes, { ...reading, encoding: formerEncoding, notice: () => {} }),
  };
}

/** Returns the standard name of the encoding that has this label, and throws an `InputError` if there is none. */
export async function resolveEncoding(label: string): Promise<string> {
  return (await import("./decode.js")).encodingNamed(label);
}

async function readTextTable(bytes: Buffer, reading: Reading): Promise<Table> {
  const { name } = reading;
  const { text, encoding } = (await import("./decode.js")).decodeRows(bytes, reading);
  const isJson = JSON_EXTENSIONS.includes(extname(name).toLowerCase()) || /^\s*(\[\s*)?\{\s*"/.test(text);
  const table = isJson
    ? (await import("./json.js")).readJson(text, name)
    : (await import("./delimited.js")).readDelimited(text, reading);
  return { ...table, encoding };
}
