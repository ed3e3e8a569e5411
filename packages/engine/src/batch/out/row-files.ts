import { createReadStream, createWriteStream, existsSync } from "node:fs";
import { mkdir, readdir, rename, rm } from "node:fs/promises";
import { dirname, extname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { type FileValue, filesIn } from "@replicate-agent/core";
import type { RunDetail } from "../../runs/inspect.js";
import { file as openFile } from "../../values/local-file.js";
import type { RowResult } from "../types.js";
import { Names } from "./names.js";

/**
 * Brings a row's folder up to date with the files of its steps. A file that is there already is replaced
 * only if the run made it, and so still has it.
 *
 * @param folder A path inside `out`.
 */
export async function copyRowFiles(run: RunDetail, out: string, folder: string): Promise<RowResult["files"]> {
  const files = namedFiles(run);
  if (files.length === 0) return {};
  const dir = join(out, folder);
  await mkdir(dir, { recursive: true });
  const made = new Set(
    filesIn(run.steps.map(({ calls }) => calls.map(({ value }) => value))).map(({ sha256 }) => sha256),
  );
  const present = new Map((await readdir(dir)).map((name) => [name, hashOfFile(join(dir, name))]));
  const copies: Record<string, string> = {};
  for (const [stem, { path, sha256 }] of files) {
    if (!existsSync(path)) {
      // The state folder has lost the file, but an earlier pass may have copied it.
      const [copy] = [...present].find(([, hash]) => hash === sha256) ?? [];
      if (copy !== undefined) copies[sha256] = `${folder}/${copy}`;
      continue;
    }
    const isForeign = (name: string): boolean => {
      const hash = present.get(name);
      return hash !== undefined && hash !== sha256 && !made.has(hash);
    };
    let name = stem + extname(path);
    for (let copy = 2; isForeign(name); copy += 1) name = `${stem}.${copy}${extname(path)}`;
    if (present.get(name) !== sha256) await copyWhole(path, join(dir, name), run.id);
    present.set(name, sha256);
    copies[sha256] = `${folder}/${name}`;
  }
  return copies;
}

/** Each file once, named by the first step that has it. */
function namedFiles({ steps, output }: RunDetail): [string, FileValue][] {
  const names = new Names();
  const named = new Map<string, [string, FileValue]>();
  for (const { id, value } of [...steps, { id: "output", value: output }]) {
    const stem = id.replaceAll(/\]?\/|\[/g, "_");
    filesIn(value).forEach((file, index, all) => {
      if (named.has(file.sha256)) return;
      named.set(file.sha256, [names.take(all.length === 1 ? stem : `${stem}_${index + 1}`), file]);
    });
  }
  return [...named.values()];
}

/** Streamed, because `copyFile` would pass on the state folder's private permissions. */
async function copyWhole(source: string, target: string, run: string): Promise<void> {
  const partial = join(dirname(target), `.${run}.part`);
  try {
    await pipeline(createReadStream(source), createWriteStream(partial));
    await rename(partial, target);
  } catch (error) {
    await rm(partial, { force: true });
    throw error;
  }
}

/** Empty for a folder or an unreadable file. */
export function hashOfFile(path: string): string {
  try {
    return openFile(path).sha256;
  } catch {
    return "";
  }
}
