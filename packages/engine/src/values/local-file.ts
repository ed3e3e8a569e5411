import { createHash } from "node:crypto";
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { createFileValue, type FileValue, InputError, messageOf } from "@replicate-agent/core";
import mime from "mime";

export const UNKNOWN_MEDIA_TYPE: string = "application/octet-stream";

/** Names a local file as a value. The path is relative to the working folder. */
export function file(path: string): FileValue {
  const absolute = resolve(path);
  try {
    const stats = statSync(absolute);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    const mediaType = mime.getType(absolute) ?? UNKNOWN_MEDIA_TYPE;
    return createFileValue({ path: absolute, mediaType, sha256: hashFile(absolute) }, { bytes: stats.size });
  } catch (cause) {
    const missing = (cause as NodeJS.ErrnoException).code === "ENOENT";
    throw new InputError(
      `Cannot read ${absolute}: ${missing ? "there is no such file" : messageOf(cause)}.`,
      {
        code: "unreadable_file",
        cause,
      },
    );
  }
}

function hashFile(path: string): string {
  const hash = createHash("sha256");
  const buffer = Buffer.allocUnsafe(1 << 18);
  const descriptor = openSync(path, "r");
  try {
    for (let size = readSync(descriptor, buffer); size > 0; size = readSync(descriptor, buffer)) {
      hash.update(buffer.subarray(0, size));
    }
  } finally {
    closeSync(descriptor);
  }
  return hash.digest("hex");
}

/** Makes a function that opens local files, and that reads and hashes each only once. */
export function fileOpener(opened: Map<string, FileValue> = new Map()): (path: string) => FileValue {
  return (path) => {
    const value = opened.get(path) ?? file(path);
    opened.set(path, value);
    return value;
  };
}

/** Whether these files still have these hashes. A file that has been removed counts as unchanged, so that paid work is kept. */
export function filesUnchanged(
  openFile: (path: string) => FileValue,
  hashes: Readonly<Record<string, string>> = {},
): boolean {
  return Object.entries(hashes).every(([path, sha256]) => {
    try {
      return openFile(path).sha256 === sha256;
    } catch {
      return true;
    }
  });
}
