import { type FileValue, filesIn, type RunResult } from "@replicate-agent/engine";

export interface ResultFile {
  readonly file: FileValue;
  /** The step that made it, with its position from 1 if the step made several. Safe as a file's name. */
  readonly name: string;
}

/** The files in a run's output. If it holds none, as when the last step judges a picture, those of all the steps. */
export function resultFiles({ status, output, steps }: RunResult): ResultFile[] {
  if (status !== "succeeded") return [];
  const named = new Map<string, ResultFile>();
  for (const { id, value } of [...steps, output]) {
    const stem = id.replaceAll(/[^\w-]/g, "_");
    filesIn(value).forEach((file, index, files) => {
      const name = files.length === 1 ? stem : `${stem}_${index + 1}`;
      if (!named.has(file.path)) named.set(file.path, { file, name });
    });
  }
  const wanted = new Set(filesIn(output.value).map(({ path }) => path));
  return [...named.values()].filter(({ file }) => wanted.size === 0 || wanted.has(file.path));
}
