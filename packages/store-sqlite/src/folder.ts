import { chmodSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { unwritable } from "./database.js";

const DATABASE = "runs.db";

/** Whether `dir` holds a store. Unlike opening one, asking makes nothing. */
export function hasSqliteStore(dir: string): boolean {
  return existsSync(join(dir, DATABASE));
}

/** Makes a state folder that only its owner can read and that git ignores, and gives the path of its database. */
export function prepareFolder(dir: string): string {
  const database = join(dir, DATABASE);
  if (existsSync(database)) return database;
  try {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    // A folder that holds other things is not ours to hide: there, only our own files are private and ignored.
    const ours = readdirSync(dir).length === 0;
    if (ours) chmodSync(dir, 0o700);
    const ignore = join(dir, ".gitignore");
    if (!existsSync(ignore))
      writeFileSync(ignore, ours ? "*\n" : `/.gitignore\n/${DATABASE}*\n/files/\n/holders/\n`);
    // SQLite gives its other files the permissions of this one.
    writeFileSync(database, "", { flag: "a", mode: 0o600 });
  } catch (cause) {
    throw unwritable(dir, cause);
  }
  return database;
}
