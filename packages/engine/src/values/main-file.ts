import { createFileValue, type FileValue, fileDetails, isFile, isRecord } from "@replicate-agent/core";
import { isFileList } from "./text.js";

/**
 * Marks the files under the one of a provider's `mainKeys` that holds any. The mark is stored with each file, so no
 * object that other code has built is ever taken for such an output.
 */
export function markMainFile(output: unknown, mainKeys: readonly string[] = []): unknown {
  if (!isRecord(output)) return output;
  const [mainKey, ...others] = mainKeys.filter((key) => holdsFiles(output[key]));
  if (mainKey === undefined || others.length > 0) return output;
  const mark = (file: FileValue): FileValue => createFileValue(file, { ...fileDetails(file), mainKey });
  const main = output[mainKey] as FileValue | FileValue[];
  return { ...output, [mainKey]: isFile(main) ? mark(main) : main.map(mark) };
}

/** Gives the main file, or list of files, of a marked output such as `{ images, seed }`. Any other value has none. */
export function mainFileOf(value: unknown): FileValue | FileValue[] | undefined {
  const mains = Object.entries(isRecord(value) ? value : {}).flatMap(([key, part]) =>
    holdsFiles(part) && [part].flat().every((file) => fileDetails(file).mainKey === key) ? [part] : [],
  );
  return mains.length === 1 ? mains[0] : undefined;
}

function holdsFiles(value: unknown): value is FileValue | FileValue[] {
  return isFile(value) || isFileList(value);
}
