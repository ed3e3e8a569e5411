import {
  chmodSync,
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { unwritable } from "./database.js";

const DATABASE = "runs.db";
/** What a folder gives that cannot be synced: on Windows, on some file systems, or without the right to read it. */
const CANNOT_SYNC = new Set(["EACCES", "EBADF", "EINVAL", "EISDIR", "ENOTSUP", "EPERM", "EROFS"]);

/** Whether `dir` holds a store. Unlike opening one, asking makes nothing. */
export function hasSqliteStore(dir: string): boolean {
  return existsSync(join(dir, DATABASE));
}

/**
 * Makes a state folder that only its owner can read and that git ignores, and gives the path of its database. The
 * database comes last, so that the next process finishes the work of one that was killed.
 */
export function prepareFolder(dir: string): string {
  const database = join(dir, DATABASE);
  if (existsSync(database)) return database;
  try {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    // A folder that holds other things is not ours to hide: there, only our own files are private and ignored.
    const ours = readdirSync(dir).length === 0;
    if (ours) chmodSync(dir, 0o700);
    const ignore = join(dir, ".gitignore");
    // A kill between creating this file and writing it leaves it empty.
    if (!statSync(ignore, { throwIfNoEntry: false })?.size)
      writeFileSync(ignore, ours ? "*\n" : `/.gitignore\n/${DATABASE}*\n/files/\n/holders/\n`, {
        flush: true,
      });
    // Any of the folders above may be new, even if this process did not make it.
    for (let folder = dir; folder !== dirname(folder); folder = dirname(folder)) syncFolder(dirname(folder));
    // SQLite gives its other files the permissions of this one.
    writeFileSync(database, "", { flag: "a", mode: 0o600 });
    syncFolder(dir);
  } catch (cause) {
    throw unwritable(dir, cause);
  }
  return database;
}

/** Makes the names in a folder survive a power cut. Syncing a file does not do that for its name. */
function syncFolder(dir: string): void {
  try {
    const descriptor = openSync(dir, "r");
    try {
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    if (!CANNOT_SYNC.has((error as NodeJS.ErrnoException).code ?? "")) throw error;
  }
}
