import { isUtf8 } from "node:buffer";
import { extname } from "node:path";
import { lineAt, readBytes } from "../../yaml/read-text.js";
import { readJsonLines } from "./records.js";
import { badRows, type Reading, type Table } from "./table.js";

const MAX_BYTES = 20_000_000;
const JSON_LINES = [".jsonl", ".ndjson", ".json"];
const OTHER_SPREADSHEETS = [".xls", ".xlsb", ".ods", ".numbers"];

/** Reads a rows file. Each parser is loaded only when it is needed. */
export async function readTable(reading: Reading): Promise<Table> {
  const { name } = reading;
  const extension = extname(name).toLowerCase();
  if (OTHER_SPREADSHEETS.includes(extension))
    throw badRows(name, "this format is not read. Save it as XLSX or CSV.");
  const bytes = await readBytes(name, MAX_BYTES);
  if (bytes.toString("latin1", 0, 4) === "PK\x03\x04")
    return (await import("./workbook.js")).readXlsx(bytes, reading);
  const text = await decode(bytes, reading);
  if (JSON_LINES.includes(extension) || /^\s*\{"/.test(text)) return readJsonLines(text, name);
  return (await import("./delimited.js")).readDelimited(text, reading);
}

async function decode(bytes: Buffer, { name, notice }: Reading): Promise<string> {
  const { getBOMEncoding, legacyHookDecode } = await import("@exodus/bytes/encoding-lite.js");
  const encoding = getBOMEncoding(bytes) ?? (isUtf8(bytes) ? "utf-8" : "windows-1252");
  const text = legacyHookDecode(bytes, encoding).replaceAll(/\r\n?/g, "\n");
  // Garbled text would be sent to a paid model.
  const garbled = text.search(/[\0\uFFFD\x80-\x9f]/);
  if (garbled !== -1)
    throw badRows(name, "this line is not readable text. Save the file as UTF-8.", lineAt(text, garbled));
  if (encoding === "windows-1252") {
    const line = lineAt(text, text.search(/\P{ASCII}/u));
    notice(
      `${name} is not UTF-8, so it is read as Windows-1252. If it is neither, letters on line ${line} will be wrong.`,
    );
  }
  return text;
}
