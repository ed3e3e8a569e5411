import { type FileValue, isFile, isRecord } from "@replicate-agent/core";
import { listOf } from "@replicate-agent/core/internal";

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
  return members
    ? members.flatMap((member) => (member === null ? [] : [textOf(member)])).join("\n")
    : textOf(value);
}
