import type { JsonSchema } from "@replicate-agent/core";
import { badRows, listOf, plainName } from "@replicate-agent/core/internal";
import type { ReadOptions, Table } from "@replicate-agent/tables";
import { isTypo } from "../../../values/typos.js";

/** Refuses a name that several columns share, if anything reads it, since either column could be the one meant. */
export function assertUnambiguous(
  { name, columns, headerLine }: Table,
  isRead: (column: string) => boolean,
): void {
  const plain = columns.map(plainName);
  const repeated = columns.find((column, at) => plain.indexOf(plainName(column)) < at && isRead(column));
  if (repeated !== undefined) throw badRows(name, `two columns are named "${repeated}".`, headerLine);
}

/** Numbers the repeats of a name, as in `Notes` and `Notes_2`, so that the results keep every column. */
export function distinctNames(columns: readonly string[]): string[] {
  const taken = new Set(columns.map(plainName));
  const seen = new Set<string>();
  return columns.map((column) => {
    let name = column;
    if (seen.has(plainName(column))) for (let n = 2; taken.has(plainName(name)); n++) name = `${column}_${n}`;
    seen.add(plainName(column));
    taken.add(plainName(name));
    return name;
  });
}

/**
 * Describes a column that matches no input and looks like a misspelling of an input that has no column. Rows that are
 * objects each name their own columns, so a misspelling in one row is enough.
 */
export function findMisspelling(
  { columns, rows, headerLine }: Table,
  schema: JsonSchema,
  expectedColumns: ReadOptions["expectedColumns"],
): string | undefined {
  const plain = columns.map(plainName);
  const isAbsentBeside = (at: number, input: string): boolean => {
    const own = plain.indexOf(plainName(input));
    return own < 0 || (headerLine === undefined && rows.some(({ cells }) => at in cells && !(own in cells)));
  };
  const inputs = Object.keys(schema.properties ?? {});
  for (const [at, column] of columns.entries()) {
    if (expectedColumns.has(plainName(column))) continue;
    const meant = inputs.find((input) => isTypo(column, input) && isAbsentBeside(at, input));
    if (meant !== undefined)
      return `the column "${column}" meets no input. Did you mean "${meant}"? If not, rename it, or add a blank column "${meant}".`;
  }
  return undefined;
}

/** Whether the table has a header that names none of the expected columns, and so may really be a row. */
export function hasNoExpectedColumn(
  { columns, headerLine }: Table,
  expectedColumns: ReadOptions["expectedColumns"],
): boolean {
  return headerLine !== undefined && !columns.some((column) => expectedColumns.has(plainName(column)));
}

export function missingHeaderMessage({ required = [], properties = {} }: JsonSchema): string {
  const inputs = required.length > 0 ? required : Object.keys(properties);
  return `this line names none of the workflow's inputs, so the file seems to have no header. Start it with a line of column names, such as: ${listOf(inputs)}.`;
}
