import type { JsonSchema } from "@replicate-agent/core";
import { badRows, plainName } from "@replicate-agent/core/internal";
import type { Reading, Table } from "@replicate-agent/tables";
import { distance } from "fastest-levenshtein";
import { listOf } from "../../../values/text.js";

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
 * Describes a column that meets no input, and is a slip away from an input that has no column. Rows that are objects
 * each name their own columns, so one of them is enough.
 */
export function findMisspelling(
  { columns, lines, headerLine }: Table,
  schema: JsonSchema,
  wanted: Reading["wanted"],
): string | undefined {
  const plain = columns.map(plainName);
  const isAbsentBeside = (at: number, input: string): boolean => {
    const own = plain.indexOf(plainName(input));
    return own < 0 || (headerLine === undefined && lines.some(({ cells }) => at in cells && !(own in cells)));
  };
  const inputs = Object.keys(schema.properties ?? {});
  for (const [at, column] of columns.entries()) {
    if (wanted.has(plainName(column))) continue;
    const meant = inputs.find((input) => isSlip(column, input) && isAbsentBeside(at, input));
    if (meant !== undefined)
      return `the column "${column}" meets no input. Did you mean "${meant}"? If not, rename it, or add a blank column "${meant}".`;
  }
  return undefined;
}

/** Whether the line that was taken for the header shows no sign of being one. */
export function namesNothing({ columns, headerLine }: Table, wanted: Reading["wanted"]): boolean {
  return headerLine !== undefined && !columns.some((column) => wanted.has(plainName(column)));
}

export function missingHeader({ required = [], properties = {} }: JsonSchema): string {
  const inputs = required.length > 0 ? required : Object.keys(properties);
  return `this line names none of the workflow's inputs, so the file seems to have no header. Start it with a line of column names, such as: ${listOf(inputs)}.`;
}

/**
 * Stricter than the suggestions in other messages, since this one refuses a file: `note` is not taken for `mode`, nor
 * `image_2` for `image_1`.
 */
function isSlip(column: string, input: string): boolean {
  const [typed, meant] = [column, input].map((name) => plainName(name).replaceAll("_", "")) as [
    string,
    string,
  ];
  if (typed === meant) return true;
  if (meant.length < 4 || typed.replaceAll(/\d/g, "") === meant.replaceAll(/\d/g, "")) return false;
  const isShuffled = [...typed].sort().join("") === [...meant].sort().join("");
  return distance(typed, meant) <= (isShuffled || meant.length >= 8 ? 2 : 1);
}
