import { createFileValue, type FileValue, fileDetails, isFile, isRecord } from "@replicate-agent/core";
import { isFileList } from "./text.js";

/**
 * Marks the files under the one of a provider's `mainKeys` that holds any. The mark is stored with each file and names
 * all of the output's keys, so an object that other code builds around the file is not taken for such an output.
 */
export function markMainFile(output: unknown, mainKeys: readonly string[] = []): unknown {
  if (!isRecord(output)) return output;
  const [key, ...others] = mainKeys.filter((each) => holdsFiles(output[each]));
  if (key === undefined || others.length > 0) return output;
  const mainOf = markFor(output, key);
  const mark = (file: FileValue): FileValue => createFileValue(file, { ...fileDetails(file), mainOf });
  const main = output[key] as FileValue | FileValue[];
  return { ...output, [key]: isFile(main) ? mark(main) : main.map(mark) };
}

/** Gives the main file, or list of files, of a marked output such as `{ images, seed }`. It gives any other value back. */
export function mainPartOf(value: unknown): unknown {
  if (!isRecord(value)) return value;
  const isMain = ([key, part]: [string, unknown]): boolean =>
    holdsFiles(part) && [part].flat().every((file) => fileDetails(file).mainOf === markFor(value, key));
  return Object.entries(value).find(isMain)?.[1] ?? value;
}

function markFor(output: object, key: string): string {
  return `${key} of ${Object.keys(output).sort().join()}`;
}

function holdsFiles(value: unknown): value is FileValue | FileValue[] {
  return isFile(value) || isFileList(value);
}
