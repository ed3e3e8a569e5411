import { randomUUID } from "node:crypto";
import { link, mkdir, open, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { messageOf, StoreError } from "@replicate-agent/engine";

// Several machines use these files at once, so each appears whole or not at all. A write or a removal that has
// resolved survives a power cut.

const PARTIAL_FILE = /\.[\da-f-]{36}\.part$/;
/** A partial file may be another machine's write in progress, so it is kept for far longer than a write takes. */
const ABANDONED_MS = 3_600_000;
/**
 * The error codes for a folder that cannot be synced: on Windows, on some file systems, or without the right to read
 * it.
 */
const CANNOT_SYNC = new Set(["EACCES", "EBADF", "EINVAL", "EISDIR", "ENOTSUP", "EPERM", "EROFS"]);
const MAX_REMEMBERED_FOLDERS = 2000;

/** Folders whose own names this process has synced. Forgetting one only repeats that work. */
const syncedFolders = new Set<string>();
/** When this process last looked for abandoned files in a folder. */
const sweptAt = new Map<string, number>();

export async function readJson<T>(path: string): Promise<T | undefined> {
  const text = await ignoringCode("ENOENT", path, readFile(path, "utf8"));
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch (cause) {
    throw damaged(path, "cannot be read", cause);
  }
}

export async function namesIn(dir: string): Promise<string[]> {
  return ((await ignoringCode("ENOENT", dir, readdir(dir))) ?? []).filter((name) => !name.endsWith(".part"));
}

/** Writes the file, replacing any file that is already there. */
export async function replaceJson(path: string, value: unknown): Promise<void> {
  await write(path, value, rename);
}

/** Writes the file unless it already exists. Returns false if it does. */
export function createJson(path: string, value: unknown): Promise<boolean> {
  return write(path, value, link);
}

export async function remove(path: string): Promise<void> {
  const removing = rm(path, { recursive: true }).then(() => syncFolder(dirname(path)));
  await ignoringCode("ENOENT", path, removing);
}

export function damaged(path: string, problem: string, cause?: unknown): StoreError {
  return new StoreError(`${path} ${problem}, and was left as it is. Restore it from a backup.`, {
    code: "store_damaged",
    cause,
  });
}

/**
 * Returns the result of `operation`, or `undefined` if it fails with this error code. Any other failure becomes a
 * `StoreError`.
 */
export async function ignoringCode<T>(
  code: string,
  path: string,
  operation: Promise<T>,
): Promise<T | undefined> {
  try {
    return await operation;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === code) return undefined;
    throw unwritable(path, cause);
  }
}

async function write(path: string, value: unknown, place: typeof rename): Promise<boolean> {
  const dir = dirname(path);
  const partial = `${path}.${randomUUID()}.part`;
  const attempt = async (): Promise<boolean> => {
    await prepareFolder(dir);
    let isPlaced: boolean;
    try {
      await writeFile(partial, JSON.stringify(value), { mode: 0o600, flush: true });
      const placing = place(partial, path).then(() => true);
      isPlaced = (await ignoringCode("EEXIST", path, placing)) ?? false;
    } finally {
      await rm(partial, { force: true });
    }
    // The caller also relies on a file that was there already, and its writer may have died before this step.
    // If the folder has been removed since, there is nothing left to sync.
    await ignoringCode("ENOENT", path, syncFolder(dir));
    return isPlaced;
  };
  return attempt().catch((cause) => {
    throw StoreError.isInstance(cause) ? cause : unwritable(path, cause);
  });
}

/** Creates the folder so that it survives a power cut, and removes the partial files that killed writers left in it. */
async function prepareFolder(dir: string): Promise<void> {
  if (syncedFolders.size + sweptAt.size > MAX_REMEMBERED_FOLDERS) {
    syncedFolders.clear();
    sweptAt.clear();
  }
  const firstMade = await mkdir(dir, { recursive: true, mode: 0o700 });
  // A folder that was removed and made again has a new name to sync.
  if (firstMade) {
    for (const folder of syncedFolders) {
      if (folder.startsWith(firstMade)) syncedFolders.delete(folder);
    }
  }
  await syncAncestors(dir);
  if (Date.now() - (sweptAt.get(dir) ?? 0) < ABANDONED_MS) return;
  sweptAt.set(dir, Date.now());
  // A file that cannot be removed does no harm, and must not fail the write.
  if (!firstMade) await removeAbandoned(dir).catch(() => {});
}

/** Syncs even a folder that was there already, because the process that made it may not have got that far. */
async function syncAncestors(dir: string): Promise<void> {
  const parent = dirname(dir);
  if (parent === dir || syncedFolders.has(dir)) return;
  await Promise.all([syncFolder(parent), syncAncestors(parent)]);
  syncedFolders.add(dir);
}

/** Makes the names in a folder survive a power cut. Syncing a file does not do that for its name. */
async function syncFolder(dir: string): Promise<void> {
  try {
    const handle = await open(dir, "r");
    await handle.sync().finally(() => handle.close());
  } catch (error) {
    if (!CANNOT_SYNC.has((error as NodeJS.ErrnoException).code ?? "")) throw error;
  }
}

async function removeAbandoned(dir: string): Promise<void> {
  for (const name of (await readdir(dir)).filter((name) => PARTIAL_FILE.test(name))) {
    const path = join(dir, name);
    const found = await ignoringCode("ENOENT", path, stat(path));
    if (found && Date.now() - found.mtimeMs > ABANDONED_MS) await rm(path, { force: true });
  }
}

function unwritable(path: string, cause: unknown): StoreError {
  return new StoreError(
    `Cannot use ${path}: ${messageOf(cause)}. Check that the disk has room and the folder is writable.`,
    { code: "store_unwritable", retryable: true, cause },
  );
}
