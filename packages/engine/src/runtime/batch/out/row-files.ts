import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { extname, join } from "node:path";
import { type FileValue, filesIn } from "@replicate-agent/core";
import type { RunDetail } from "../../../journal/inspect.js";
import { isIntact, partialIn, writeWhole } from "../../../values/disk.js";
import { file as openFile } from "../../../values/local-file.js";
import type { RowResult } from "../types.js";
import { Names } from "./names.js";

/**
 * Brings a row's folder up to date with the files of its steps. An existing file is replaced only if the run made it,
 * since the store then still has a copy.
 *
 * @param folder A path inside `out`.
 */
export async function copyRowFiles(run: RunDetail, out: string, folder: string): Promise<RowResult["files"]> {
  const files = namedFiles(run);
  if (files.length === 0) return {};

  const dir = join(out, folder);
  const names = mkdirSync(dir, { recursive: true }) === undefined ? readdirSync(dir) : [];
  if (names.length > 0) rmSync(partialIn(dir, run.id), { force: true });

  const made = new Set(
    filesIn(run.steps.map(({ calls }) => calls.map(({ value }) => value))).map(({ sha256 }) => sha256),
  );
  const present = new Map(names.map((name) => [name, hashOfFile(join(dir, name))]));
  const copies: Record<string, string> = {};
  for (const [stem, file] of files) {
    const { path, sha256 } = file;
    if (!(await isIntact(file))) {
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

    if (present.get(name) !== sha256) await writeWhole(join(dir, name), { copyOf: path }, { writer: run.id });
    present.set(name, sha256);
    copies[sha256] = `${folder}/${name}`;
  }
  return copies;
}

/** Lists each of the run's files once, named after the first step whose value contains it. */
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

/** Gives a file's SHA-256, or an empty text for a folder or an unreadable file. */
export function hashOfFile(path: string): string {
  try {
    return openFile(path).sha256;
  } catch {
    return "";
  }
}
