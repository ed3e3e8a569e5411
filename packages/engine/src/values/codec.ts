import { join, resolve, sep } from "node:path";
import {
  createFileValue,
  fileDetails,
  isFile,
  type Json,
  type RemoteCopy,
  setOwn,
} from "@replicate-agent/core";

type StoredFile = { path: string; mediaType: string; sha256: string; bytes: number; remote?: RemoteCopy };

/**
 * Encodes a value as JSON. A file becomes `{ "$file": … }`, and every other key that starts with `$` gets one more `$`,
 * so no data can pose as a file. Paths under `filesDir` are kept relative, so the state folder can be moved.
 */
export function encode(value: unknown, filesDir?: string): Json {
  if (typeof value !== "object" || value === null) return (value ?? null) as Json;
  if (Array.isArray(value)) return value.map((item) => encode(item, filesDir));
  if (isFile(value)) {
    const prefix = filesDir && join(filesDir, sep);
    const path = prefix && value.path.startsWith(prefix) ? value.path.slice(prefix.length) : value.path;
    const stored: StoredFile = { ...value, ...fileDetails(value), path };
    return { $file: stored as unknown as Json };
  }
  const json = {};
  for (const key of Object.keys(value))
    setOwn(json, key[0] === "$" ? `$${key}` : key, encode(value[key as never], filesDir));
  return json;
}

/** Whether a stored value contains `part`, which is a file's SHA-256 or a secret's mark. */
export function holdsPart(json: Json | undefined, part: string): boolean {
  return JSON.stringify(json ?? null).includes(part);
}

export function decode(json: Json, filesDir: string = ""): unknown {
  if (typeof json !== "object" || json === null) return json;
  if (Array.isArray(json)) return json.map((item) => decode(item, filesDir));
  if (Object.hasOwn(json, "$file")) {
    const { path, mediaType, sha256, ...details } = (json as unknown as { $file: StoredFile }).$file;
    return createFileValue({ path: resolve(filesDir, path), mediaType, sha256 }, details);
  }
  const value = {};
  for (const key of Object.keys(json))
    setOwn(value, key[0] === "$" ? key.slice(1) : key, decode(json[key as never], filesDir));
  return value;
}
