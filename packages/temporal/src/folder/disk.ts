import { randomUUID } from "node:crypto";
import { link, mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { messageOf, StoreError } from "@replicate-agent/engine";

// Several machines use these files at once, so each appears whole or not at all.

export async function readJson<T>(path: string): Promise<T | undefined> {
  const text = await unless("ENOENT", path, readFile(path, "utf8"));
  try {
    return text === undefined ? undefined : JSON.parse(text);
  } catch (cause) {
    throw damaged(path, "cannot be read", cause);
  }
}

export async function namesIn(dir: string): Promise<string[]> {
  return ((await unless("ENOENT", dir, readdir(dir))) ?? []).filter((name) => !name.endsWith(".part"));
}

/** Writes over any file that is there. */
export async function replaceJson(path: string, value: unknown): Promise<void> {
  await write(path, value, rename);
}

/** False if there is a file already. */
export function createJson(path: string, value: unknown): Promise<boolean> {
  return write(path, value, link);
}

export async function remove(path: string): Promise<void> {
  await unless("ENOENT", path, rm(path, { recursive: true }));
}

export function damaged(path: string, problem: string, cause?: unknown): StoreError {
  return new StoreError(`${path} ${problem}, and was left as it is. Restore it from a backup.`, {
    code: "store_damaged",
    cause,
  });
}

/** What `operation` gives, or nothing if it fails with this code. */
export async function unless<T>(code: string, path: string, operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === code) return undefined;
    throw new StoreError(
      `Cannot use ${path}: ${messageOf(cause)}. Check that the disk has room and the folder is writable.`,
      {
        code: "store_unwritable",
        retryable: true,
        cause,
      },
    );
  }
}

async function write(path: string, value: unknown, place: typeof rename): Promise<boolean> {
  const partial = `${path}.${randomUUID()}.part`;
  const attempt = async (): Promise<true> => {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    try {
      await writeFile(partial, JSON.stringify(value), { mode: 0o600, flush: true });
      await place(partial, path);
    } finally {
      await rm(partial, { force: true });
    }
    return true;
  };
  return (await unless("EEXIST", path, attempt())) ?? false;
}
