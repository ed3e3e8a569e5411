import { dirname, resolve } from "node:path";
import type { JsonSchema } from "@replicate-agent/core";
import { badRows, isText, plainName } from "@replicate-agent/core/internal";
import type { ColumnType, ReadOptions, Table } from "@replicate-agent/tables";
import { dueCalls } from "../../../compiler/forecast.js";
import { isUrlInput } from "../../../compiler/inputs/url-inputs.js";
import type { Plan } from "../../../compiler/plan.js";
import type { RunStore } from "../../../journal/store.js";
import { isExpected } from "../../../values/errors.js";
import { takesFiles, typesOf } from "../../../values/schema/shape.js";
import type { BatchOptions } from "../types.js";
import { assertUnambiguous, findMisspelling, hasNoExpectedColumn, missingHeaderMessage } from "./columns.js";
import { isFolder, readFolder } from "./folder.js";
import type { KnownRows } from "./known-rows.js";
import { Sheet, type SheetSettings } from "./sheet.js";

/** Releases that recorded no encoding used this one for every file that was not Unicode. */
const LEGACY_ENCODING = "windows-1252";

/** Reads a batch's rows, and checks their columns against the workflow's inputs. */
export async function readSheet(
  { filesDir }: RunStore,
  { rows, out, key, encoding: label }: Pick<BatchOptions, "rows" | "out" | "key" | "encoding">,
  { plan, inputSchema: schema }: { readonly plan: Plan; readonly inputSchema: JsonSchema },
  known: KnownRows,
  notice: ReadOptions["notice"],
): Promise<Sheet> {
  const isDeclared = plan.workflow.inputSchema !== undefined;
  if (isText(rows) && isFolder(rows)) {
    const definitions = plan.workflow.origin?.file;
    const files = await readFolder(rows, { out, key, filesDir, definitions, notice });
    const settings = { dir: resolve(rows), isFolder: true, schema, isDeclared, key, known };
    return new Sheet(files, { ...settings, encoding: known.encoding ?? "utf-8" });
  }

  // The package is imported here so that a program which runs no batch never loads it.
  const { blankErrorCells, readTable, resolveEncoding, tableOfRecords } = await import(
    "@replicate-agent/tables"
  );

  const inputs = Object.entries({ ...(key && { [key]: {} }), ...schema.properties });
  const expectedColumns = new Map(
    inputs.map(([name, property]) => [plainName(name), columnTypeOf(plainName(name), property)]),
  );

  const named = label === undefined ? undefined : await resolveEncoding(label);
  const previousEncoding = known.encoding ?? (known.isLegacy ? LEGACY_ENCODING : undefined);
  const encoding = named ?? previousEncoding ?? "utf-8";
  const table = isText(rows)
    ? await readTable({ name: rows, expectedColumns, encoding, previousEncoding, notice })
    : tableOfRecords(
        rows.map((row, at) => [at + 1, row]),
        "rows",
      );

  const isRead = (column: string): boolean =>
    expectedColumns.has(plainName(column)) || reachesCall(plan, schema, table, column);
  assertUnambiguous(table, isRead);
  const needsHeader = Boolean(schema.required?.length) || (isDeclared && expectedColumns.size > 0);
  const lacksHeader = hasNoExpectedColumn(table, expectedColumns);
  const problem =
    findMisspelling(table, schema, expectedColumns) ??
    (lacksHeader && needsHeader ? missingHeaderMessage(schema) : undefined);
  // A batch from an earlier release gets only a notice, because renaming a column could change every row's identity.
  if (problem && !known.isLegacy) throw badRows(table.name, problem, table.headerLine);
  if (problem) notice(`${table.name}: ${problem}`);
  else if (lacksHeader)
    notice(`${table.name}: line ${table.headerLine} is taken as the header, and is not run as a row.`);

  const settings: SheetSettings = {
    dir: resolve(isText(rows) ? dirname(rows) : "."),
    schema,
    isDeclared,
    key,
    known,
    encoding: named ?? known.encoding ?? (table.encoding === LEGACY_ENCODING ? LEGACY_ENCODING : "utf-8"),
  };
  const cleaned = blankErrorCells(table, isRead, notice);
  const previous = known.folders.size > 0 ? await previousSheet(cleaned, settings) : undefined;
  return new Sheet(cleaned, settings, previous);
}

function columnTypeOf(name: string, schema: JsonSchema): ColumnType {
  if (takesFiles(schema) || isUrlInput(name, schema)) return "file";
  return typesOf(schema).some((type) => type === "number" || type === "integer") ? "number" : "text";
}

/** Whether a column that no schema names still reaches a call, as it does when a step takes the whole input. */
function reachesCall(plan: Plan, schema: JsonSchema, { columns }: Table, column: string): boolean {
  if (schema.additionalProperties === false) return false;
  const names = [...columns, ...Object.keys(schema.properties ?? {})];
  const input = Object.fromEntries(names.map((name) => [name, ""]));
  const keys = new Set(columns.filter((other) => plainName(other) === plainName(column)));
  return dueCalls(plan, { input, keys, followsConditions: true }).length > 0;
}

/** Reads the file the previous way. If that fails, no row can have run that way, so the error is ignored. */
async function previousSheet({ readAsBefore }: Table, settings: SheetSettings): Promise<Sheet | undefined> {
  try {
    return readAsBefore && new Sheet(await readAsBefore(), settings);
  } catch (error) {
    if (isExpected(error)) return undefined;
    throw error;
  }
}
