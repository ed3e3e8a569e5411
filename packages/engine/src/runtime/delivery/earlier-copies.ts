import { readdirSync } from "node:fs";
import { join, posix, relative } from "node:path";
import { type FileValue, fileDetails } from "@replicate-agent/core";
import type { Copy } from "../../journal/copy.js";
import { sha256Of, statsOf } from "../../values/disk.js";
import { stemOf } from "./deliverable.js";
import { stampOf } from "./out-folder.js";
import type { RunResults } from "./run-results.js";

/**
 * Finds the copies of a run's files that an earlier release wrote, which kept no record of them. Such a copy has the
 * bytes of one of these files, and is named after a step.
 *
 * @param folder A path inside `out`.
 */
export async function findEarlierCopies(
  results: RunResults,
  files: readonly FileValue[],
  out: string,
  folder: string,
): Promise<Copy[]> {
  const dir = join(out, folder);
  if (!statsOf(dir)?.isDirectory()) return [];

  const byHash = new Map(files.map((file) => [file.sha256, file]));
  const sizes = new Set(files.map((file) => fileDetails(file).bytes));
  const stems = new Set(
    results.records.flatMap((record) => (record.type === "step.succeeded" ? [stemOf(record.step)] : [])),
  );
  const isNamedAfterStep = (name: string): boolean => {
    const { name: stem } = posix.parse(name);
    return [stem, stem.replace(/[.-]\d+$/, ""), stem.replace(/_\d+([.-]\d+)?$/, "")].some((each) =>
      stems.has(each),
    );
  };

  const copies: Copy[] = [];
  for (const name of readdirSync(dir).filter(isNamedAfterStep)) {
    const stats = statsOf(join(dir, name));
    const file = stats && sizes.has(stats.size) && byHash.get((await sha256Of(join(dir, name))) ?? "");
    if (!file) continue;
    const source = relative(results.filesDir ?? ".", file.path);
    copies.push({ path: posix.join(folder, name), sha256: file.sha256, stamp: stampOf(stats), source });
  }
  return copies;
}
