import { lstatSync } from "node:fs";
import { rename } from "node:fs/promises";
import { join } from "node:path";
import { writeWhole } from "../../../values/disk.js";
import { file as openFile } from "../../../values/local-file.js";
import type { BatchJournal } from "../batch-journal.js";
import { badOut } from "./marker.js";

export type ResultsFile = "results.csv" | "results.jsonl" | "report.html";

/** Throws if one of these files exists and was not written by the batch, or has been edited since. */
export function assertOurs(
  out: string,
  names: readonly ResultsFile[],
  batchJournal: BatchJournal | undefined,
): void {
  for (const path of names.map((name) => join(out, name))) {
    if (lstatSync(path, { throwIfNoEntry: false }) && !batchJournal?.wrote(hashOfFile(path)))
      throw badOut(`${path} is not as this batch wrote it, and would be overwritten. Move or rename it.`);
  }
}

/** Writes a results file atomically. The batch journal records the file's hash before the file appears. */
export async function deliver(
  batchJournal: BatchJournal,
  name: ResultsFile,
  content: AsyncIterable<string> | Iterable<string>,
): Promise<void> {
  const path = join(batchJournal.out, name);
  const publish = async (partial: string): Promise<void> => {
    await batchJournal.noteWritten(hashOfFile(partial));
    assertOurs(batchJournal.out, [name], batchJournal);
    await rename(partial, path);
  };
  await writeWhole(path, content, { writer: batchJournal.id, publish });
}

/** Gives a file's SHA-256, or an empty text for a folder or an unreadable file. */
function hashOfFile(path: string): string {
  try {
    return openFile(path).sha256;
  } catch {
    return "";
  }
}
