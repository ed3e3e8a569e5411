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
/** The error codes for a folder that cannot be synced: on Windows, on some file systems, or without read permission. */
const CANNOT_SYNC = new Set(["EACCES", "EBADF", "EINVAL", "EISDIR", "ENOTSUP", "EPERM", "EROFS"]);

/** Whether `dir` holds a store. Unlike `openSqliteStore`, this creates nothing. */
export function hasSqliteStore(dir: string): boolean {
  return existsSync(join(dir, DATABASE));
}

/**
 * Creates a state folder that only its owner can read and that git ignores, and returns the path of its database. The
 * database file is created last, so that if this process is killed, the next process repeats the whole setup.
 */
export function prepareFolder(dir: string): string {
  const database = join(dir, DATABASE);
  if (existsSync(database)) return database;
  try {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    // If the folder already holds other files, only the store's own files are made private and ignored by git.
    const wasEmpty = readdirSync(dir).length === 0;
    if (wasEmpty) chmodSync(dir, 0o700);
    const ignore = join(dir, ".gitignore");
    // A kill between creating this file and writing it leaves it empty.
    if (!statSync(ignore, { throwIfNoEntry: false })?.size)
      writeFileSync(ignore, wasEmpty ? "*\n" : `/.gitignore\n/${DATABASE}*\n/files/\n/holders/\n`, {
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
