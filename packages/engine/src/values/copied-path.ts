import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** Windows' Properties dialog puts invisible direction marks around a path. */
const DIRECTION_MARKS = /[\u202a\u202c]/g;
const QUOTED = /^(?:"(.*)"|'(.*)'|“(.*)”|‘(.*)’)$/;

/** Resolves a path that a person typed or pasted. If a file has exactly that name, the text is not cleaned up. */
export function resolveCopiedPath(dir: string, text: string): string {
  const literal = resolve(dir, text);
  const plain = plainPath(text);
  return plain === text || existsSync(literal) ? literal : resolve(dir, plain);
}

/** A path without what a file manager or a terminal adds when it is copied: quotes, escapes or `file://`. */
export function plainPath(text: string): string {
  const trimmed = text.replaceAll(DIRECTION_MARKS, "").trim();
  const unquoted = QUOTED.exec(trimmed)?.slice(1).join("");
  const path = unquoted ?? trimmed;
  if (/^file:\//i.test(path)) return pathOfUrl(path) ?? text;
  if (process.platform === "win32") return path;
  if (unquoted === undefined) return path.replaceAll(/\\([^\w\\])/g, "$1");
  return path.replaceAll("'\\''", "'");
}

function pathOfUrl(url: string): string | undefined {
  try {
    // A bare # or ? is a part of the name. Dropping what follows it could name another file.
    return fileURLToPath(url.replaceAll(/[#?]|%(?![\da-f]{2})/gi, encodeURIComponent));
  } catch {
    return undefined;
  }
}
