import { realpathSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { dirname, join, parse, resolve } from "node:path";
import { messageOf } from "@replicate-agent/core";
import { badRows, isText, listOf, plainName } from "@replicate-agent/core/internal";
import type { Table } from "@replicate-agent/tables";
import { statsOf } from "../../../values/disk.js";
import { isInside } from "../../../values/sandbox.js";
import type { BatchOptions } from "../types.js";

/** Hidden files, and what Windows, macOS, Office and network disks leave in a folder without being asked. */
const SYSTEM_FILE =
  /^(\.|~\$)|^((eh)?thumbs(_vista)?\.db|desktop\.ini|Icon\r|__MACOSX|@eaDir|\$RECYCLE\.BIN|System Volume Information)$/i;

/** The files with which the CLI finds its definitions in the current folder. */
const DEFINITIONS_FILE = /^replicate-agent\.(yaml|config\.ts)$/;

export interface FolderOptions extends Pick<BatchOptions, "out" | "key"> {
  /** Where the store keeps its files, which is directly inside the state folder. */
  readonly filesDir: string | undefined;
  /** The file in which the workflow is written. */
  readonly definitions: string | undefined;
  notice(message: string): void;
}

export function isFolder(rows: BatchOptions["rows"]): boolean {
  return isText(rows) && statsOf(rows)?.isDirectory() === true;
}

/** The rows of a folder are keyed by `name`, unless the options name another key. */
export function withDefaultKey(options: BatchOptions): BatchOptions {
  return options?.key === undefined && isFolder(options?.rows) ? { ...options, key: "name" } : options;
}

/** Makes a table with a row for each file in a folder, in the order in which a file manager lists them. */
export async function readFolder(folder: string, options: FolderOptions): Promise<Table> {
  const { key = "", filesDir, definitions, notice } = options;
  const dir = realPath(folder);
  const out = realPath(options.out);
  const stateDir = filesDir && realPath(dirname(filesDir));
  if (dir === out || isInside(dir, join(out, "files")))
    throw badRows(
      folder,
      "the results would be written here, and then be taken for rows. Choose another --out.",
    );
  if (dir === stateDir) throw badRows(folder, "this is the state folder. Choose another --state-dir.");

  const entries = await readdir(dir).catch((cause) => {
    throw badRows(folder, `it cannot be read: ${messageOf(cause)}.`);
  });
  const own = [out, stateDir, definitions && realPath(definitions)];
  const { compare } = new Intl.Collator("en", { numeric: true });
  const files: string[] = [];
  const others: string[] = [];
  for (const name of entries.sort().sort(compare)) {
    const path = join(dir, name);
    if (SYSTEM_FILE.test(name) || DEFINITIONS_FILE.test(name) || own.includes(path)) continue;
    (statsOf(path)?.isFile() ? files : others).push(name);
  }

  const leftOut = `Folders inside it, and links that lead to no file, are left out: ${listOf(others, 5)}.`;
  if (files.length === 0) throw badRows(folder, `it has no files.${others.length > 0 ? ` ${leftOut}` : ""}`);
  if (others.length > 0) notice(`${folder}: ${leftOut}`);
  if (plainName(key) === "name") assertDistinctNames(folder, files);

  const rows = files.map((file, index) => ({ line: index + 1, cells: [file, nameOf(file)] }));
  return { name: folder, columns: ["file", "name"], rows };
}

function nameOf(file: string): string {
  return parse(file).name.trim().normalize() || file;
}

/** Two such files are often one photo in two formats, which should not be paid for twice without being asked. */
function assertDistinctNames(folder: string, files: readonly string[]): void {
  const seen = new Map<string, string>();
  for (const file of files) {
    const other = seen.get(nameOf(file));
    if (other !== undefined)
      throw badRows(
        folder,
        `"${other}" and "${file}" both have the name "${nameOf(file)}", which is the key. Rename or move one of them, or begin a batch with --key file.`,
      );
    seen.set(nameOf(file), file);
  }
}

/** A path that does not exist yet is resolved as far as it does. */
function realPath(given: string): string {
  const path = resolve(given);
  try {
    return realpathSync.native(path);
  } catch {
    return path === dirname(path) ? path : join(realPath(dirname(path)), parse(path).base);
  }
}
