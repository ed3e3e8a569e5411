import { join } from "node:path";
import { type FileValue, filesIn } from "@replicate-agent/core";
import type { RunStore } from "../../journal/store.js";
import { isIntact, statsOf } from "../../values/disk.js";
import type { RunResult } from "../../workflow/running/result.js";
import { stemOf } from "./deliverable.js";
import { RunResults } from "./run-results.js";

export type RunOutcome = Pick<RunResult, "id" | "status" | "output" | "steps">;

export interface ResultFile {
  readonly file: FileValue;
  /** The step that made it, with its position from 1 if the step made several. Safe as a file's name. */
  readonly name: string;
}

/**
 * Returns the files in a run's output. If the output has none, as when the last step judges a picture, returns the
 * files of the top-level steps, or failing that the files of all nested steps. Damaged files are left out.
 */
export async function resultFiles(
  store: RunStore,
  { id: run, status, output, steps }: RunOutcome,
): Promise<ResultFile[]> {
  if (status !== "succeeded") return [];
  const atTop = [...steps, output];
  const hasFiles = atTop.some(({ value }) => filesIn(value).length > 0);
  // A run with no folder in the store has made no file, so its journal, which may be long, need not be read.
  if (!hasFiles && !(store.filesDir && statsOf(join(store.filesDir, run)))) return [];

  const named = new Map<string, ResultFile>();
  const sources = hasFiles
    ? atTop.map(({ id, value }) => ({ step: id, value }))
    : (await RunResults.read(store, run)).steps;
  for (const { step, value } of sources) {
    const stem = stemOf(step);
    filesIn(value).forEach((file, index, files) => {
      const name = files.length === 1 ? stem : `${stem}_${index + 1}`;
      if (!named.has(file.path)) named.set(file.path, { file, name });
    });
  }
  const wanted = new Set(filesIn(output.value).map(({ path }) => path));
  const files: ResultFile[] = [];
  for (const each of named.values())
    if ((wanted.size === 0 || wanted.has(each.file.path)) && (await isIntact(each.file))) files.push(each);
  return files;
}
