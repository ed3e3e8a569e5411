import type { RunStore } from "@replicate-agent/engine";
import { type FileValue, filesIn, isIntact, type RunResult, showRun } from "@replicate-agent/engine";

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
  { id: run, status, output, steps }: RunResult,
): Promise<ResultFile[]> {
  if (status !== "succeeded") return [];
  const atTop = [...steps, output];
  const hasFiles = atTop.some(({ value }) => filesIn(value).length > 0);
  const named = new Map<string, ResultFile>();
  for (const { id, value } of hasFiles ? atTop : (await showRun(store, run)).steps) {
    const stem = id.replaceAll(/[^\w-]+/g, "_");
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
