import { createHash } from "node:crypto";
import {
  chmodSync,
  closeSync,
  constants,
  createReadStream,
  fstatSync,
  fsync,
  openSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { copyFile, readdir, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { promisify } from "node:util";
import type { FileValue } from "@replicate-agent/core";
import { fileDetails } from "@replicate-agent/core";

// Handing an operation to another thread costs more than opening, naming or closing a file does. Only the operations
// that can take long are therefore asynchronous: syncing, copying and hashing.

/** A temporary file that nothing has written to for this long belongs to a process that has died. */
const STALE_MS = 10 * 60_000;

/** The sync that each folder is about to have. */
const folderSyncs = new Map<string, Promise<void>>();

/**
 * Whether a file on disk still has its recorded content. The file is hashed only if its size matches and its
 * modification time does not.
 */
export async function isIntact(file: FileValue): Promise<boolean> {
  const { bytes, modifiedAt } = fileDetails(file);
  const stats = statsOf(file.path);
  if (!stats?.isFile() || stats.size !== bytes) return false;
  return stats.mtimeMs === modifiedAt || (await sha256Of(file.path)) === file.sha256;
}

/** Gives nothing for a path that cannot be reached. */
export function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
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
  content: AsyncIterable<string | Uint8Array> | Iterable<string> | { readonly copyOf: string },
  { writer, mode, publish }: { writer: string; mode?: number; publish?: (partial: string) => Promise<void> },
): Promise<void> {
  const partial = partialIn(dirname(path), writer);
  try {
    await withFile(openSync(partial, "w", mode), async (descriptor) => {
      if ("copyOf" in content) {
        // A copy gets its source's permissions, which are private for a file in the state folder.
        const { mode: own } = fstatSync(descriptor);
        await copyFile(content.copyOf, partial, constants.COPYFILE_FICLONE);
        chmodSync(partial, own);
      } else for await (const chunk of content) writeFileSync(descriptor, chunk);
      await syncFile(descriptor);
    });
    if (publish) await publish(partial);
    else renameSync(partial, path);
    await syncFolder(dirname(path));
  } finally {
    if (statsOf(partial)) rmSync(partial, { force: true });
  }
}

/** Closes the file once `use` has ended. */
export async function withFile<T>(descriptor: number, use: (descriptor: number) => Promise<T>): Promise<T> {
  try {
    return await use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export const syncFile: (descriptor: number) => Promise<void> = promisify(fsync);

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

/**
 * Makes the names in a folder survive a power cut. Windows and some network disks cannot do this. Those who ask in the
 * same turn of the event loop share one sync.
 */
export function syncFolder(dir: string): Promise<void> {
  const sync = folderSyncs.get(dir) ?? syncFolderSoon(dir);
  folderSyncs.set(dir, sync);
  return sync;
}

async function syncFolderSoon(dir: string): Promise<void> {
  await setImmediate();
  folderSyncs.delete(dir);
  try {
    await withFile(openSync(dir, "r"), syncFile);
  } catch (error) {
    if (
      !["EISDIR", "EPERM", "EACCES", "EINVAL", "ENOTSUP"].includes(
        (error as NodeJS.ErrnoException).code ?? "",
      )
    )
      throw error;
  }
}
