import { createReadStream } from "node:fs";
import { mkdir, open, rm } from "node:fs/promises";
import { extname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { file as openFile } from "@replicate-agent/engine";
import { usageError } from "../program/errors.js";
import { whyNotWritable } from "../project/writable.js";
import type { ResultFile } from "./result-files.js";

export function assertOutFolder(dir: string): void {
  const reason = whyNotWritable(dir);
  if (reason) throw usageError(`--out: cannot write to ${dir}: ${reason}.`);
}

/** Copies files into `dir`, and gives their paths there. It never replaces a file: that one may have been paid for. */
export async function copyOut(files: readonly ResultFile[], dir: string): Promise<string[]> {
  if (files.length > 0) await mkdir(dir, { recursive: true });
  const paths: string[] = [];
  for (const file of files) paths.push(await place(file, dir));
  return paths;
}

async function place({ file, name }: ResultFile, dir: string): Promise<string> {
  for (let version = 1; ; version += 1) {
    const path = join(dir, `${name}${version === 1 ? "" : `-${version}`}${extname(file.path)}`);
    if ((await copyIfFree(file.path, path)) || hashOf(path) === file.sha256) return path;
  }
}

/** Streams the copy, because `copyFile` would pass on the state folder's private permissions. */
async function copyIfFree(source: string, path: string): Promise<boolean> {
  const target = await open(path, "wx").catch((error) =>
    error.code === "EEXIST" ? undefined : Promise.reject(error),
  );
  if (!target) return false;
  try {
    await pipeline(createReadStream(source), target.createWriteStream());
    return true;
  } catch (error) {
    await rm(path, { force: true });
    throw error;
  }
}

/** Nothing for a folder or an unreadable file. */
function hashOf(path: string): string | undefined {
  try {
    return openFile(path).sha256;
  } catch {
    return undefined;
  }
}
