import { createReadStream, lstatSync } from "node:fs";
import { mkdir, rename, writeFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { removeStalePartials, sha256Of, writeWhole } from "@replicate-agent/engine";
import { usageError } from "../program/errors.js";
import { whyNotWritable } from "../project/writable.js";
import type { ResultFile } from "./result-files.js";

export function assertOutFolder(dir: string): void {
  const reason = whyNotWritable(dir);
  if (reason) throw usageError(`--out: cannot write to ${dir}: ${reason}.`);
}

/**
 * Copies a run's files into `dir`, and returns their new paths. An existing file is never replaced, because it may have
 * been paid for.
 */
export async function copyOut(run: string, files: readonly ResultFile[], dir: string): Promise<string[]> {
  if (files.length === 0) return [];
  await mkdir(dir, { recursive: true });
  await removeStalePartials(dir);
  const paths: string[] = [];
  for (const file of files) paths.push(await copyUnderFreeName(run, file, dir));
  return paths;
}

async function copyUnderFreeName(run: string, { file, name }: ResultFile, dir: string): Promise<string> {
  for (let version = 1; ; version += 1) {
    const path = join(dir, `${name}${version === 1 ? "" : `-${version}`}${extname(file.path)}`);
    if ((await copyIfFree(run, file.path, path)) || (await sha256Of(path)) === file.sha256) return path;
  }
}

/** Streams the copy, because `copyFile` would pass on the state folder's private permissions. */
async function copyIfFree(run: string, source: string, path: string): Promise<boolean> {
  if (lstatSync(path, { throwIfNoEntry: false })) return false;
  // The name is taken only once the copy is whole, and by one process alone.
  const publish = async (partial: string): Promise<void> => {
    await writeFile(path, "", { flag: "wx" });
    await rename(partial, path);
  };
  return writeWhole(path, createReadStream(source), { writer: run, publish }).then(
    () => true,
    (error) => (error.code === "EEXIST" ? false : Promise.reject(error)),
  );
}
