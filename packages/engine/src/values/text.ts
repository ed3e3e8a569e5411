import { constants } from "node:buffer";
import { type FileValue, isFile, isRecord } from "@replicate-agent/core";
import { listOf } from "@replicate-agent/core/internal";

/** The longest string that JavaScript can hold, less room for a last line and for masks. */
const MAX_GROUP_TEXT = constants.MAX_STRING_LENGTH - 1_000_000;

const groupTexts = new WeakMap<readonly unknown[], string>();

export function isFileList(value: unknown): value is FileValue[] {
  return Array.isArray(value) && value.length > 0 && value.every(isFile);
}

/** A value as people read it: text as it is, files as their paths, and anything else as JSON. */
export function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  if (value === null || value === undefined) return "";
  if (isFile(value)) return value.path;
  return isFileList(value) ? value.map(textOf).join("\n") : JSON.stringify(value);
}

/** What kind of thing a value is, for error messages. */
export function describeValue(value: unknown): string {
  if (value === null || value === undefined) return "nothing";
  if (typeof value === "string") return "text";
  if (isFile(value)) return "a file";
  if (isFileList(value)) return value.length === 1 ? "a file" : `${value.length} files`;
  if (Array.isArray(value)) return "a list";
  if (!isRecord(value)) return `a ${typeof value}`;
  const keys = Object.keys(value);
  return keys.length === 0 ? "an empty object" : `an object with ${listOf(keys)}`;
}

/** Like `textOf`, but writes the members of a group or a join one to a line. */
export function textOfGroup({
  value,
  members,
}: {
  readonly value: unknown;
  readonly members?: readonly unknown[] | undefined;
}): string {
  if (!members) return textOf(value);
  const text = groupTexts.get(members) ?? linesOf(members.filter((member) => member !== null));
  groupTexts.set(members, text);
  return text;
}

/** Unlike `join`, concatenation copies nothing until the text is read, and most of these texts never are. */
function linesOf(members: readonly unknown[]): string {
  let text = "";
  for (const [index, member] of members.entries()) {
    const line = textOf(member);
    if (text.length + line.length > MAX_GROUP_TEXT)
      return `${text}\n[${members.length - index} more are too long for one text, and are only in the value]`;
    text += index === 0 ? line : `\n${line}`;
  }
  return text;
}
