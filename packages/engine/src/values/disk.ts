import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { open, readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { FileValue } from "@replicate-agent/core";
import { fileDetails } from "@replicate-agent/core";

/** A temporary file that nothing has written to for this long belongs to a process that has died. */
const STALE_MS = 10 * 60_000;

/**
 * Whether a file on disk still has its recorded content. The file is hashed only if its size matches and its
 * modification time does not.
 */
export async function isIntact(file: FileValue): Promise<boolean> {
  const { bytes, modifiedAt } = fileDetails(file);
  const stats = await stat(file.path).catch(() => undefined);
  if (!stats?.isFile() || stats.size !== bytes) return false;
  return stats.mtimeMs === modifiedAt || (await sha256Of(file.path)) === file.sha256;
}

/** Gives nothing for a file that cannot be read. */
export async function sha256Of(path: string): Promise<string | undefined> {
  const hash = createHash("sha256");
  try {
    for await (const chunk of createReadStream(path)) hash.update(chunk);
    return hash.digest("hex");
  } catch {
    return undefined;
  }
}

/**
 * Writes a file so that it appears whole or not at all, and survives a power cut.
 *
 * @param writer Names the temporary file, so that the same writer later replaces a file left by a killed process.
 * @param publish Gives the temporary file its final name. Default: a rename that replaces `path`.
 */
export async function writeWhole(
  path: string,
  content: AsyncIterable<string | Uint8Array> | readonly string[],
  { writer, mode, publish }: { writer: string; mode?: number; publish?: (partial: string) => Promise<void> },
): Promise<void> {
  const partial = partialIn(dirname(path), writer);
  try {
    await writeFile(partial, content, { mode, flush: true });
    await (publish ? publish(partial) : rename(partial, path));
    await syncFolder(dirname(path));
  } finally {
    await rm(partial, { force: true });
  }
}

/** Removes the temporary files that killed runs have left in a folder which others may be writing to. */
export async function removeStalePartials(dir: string): Promise<void> {
  for (const name of await readdir(dir).catch(() => [])) {
    const stats =
      /^\.[\da-f-]{12,36}\.part$/.test(name) && (await stat(join(dir, name)).catch(() => undefined));
    if (stats && Date.now() - stats.mtimeMs > STALE_MS) await rm(join(dir, name), { force: true });
  }
}

export function partialIn(dir: string, writer: string): string {
  return join(dir, `.${writer}.part`);
}

/** Makes the names in a folder survive a power cut. Windows and some network disks cannot do this. */
export async function syncFolder(dir: string): Promise<void> {
  try {
    const handle = await open(dir, "r");
    await handle.sync().finally(() => handle.close());
  } catch (error) {
    if (
      !["EISDIR", "EPERM", "EACCES", "EINVAL", "ENOTSUP"].includes(
        (error as NodeJS.ErrnoException).code ?? "",
      )
    )
      throw error;
  }
}
