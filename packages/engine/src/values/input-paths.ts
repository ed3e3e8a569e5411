import { realpathSync } from "node:fs";
import { basename } from "node:path";
import { InputError } from "@replicate-agent/core";
import { excerpt } from "@replicate-agent/core/internal";
import { resolveCopiedPath } from "./copied-path.js";
import { isInside } from "./sandbox.js";

/**
 * Makes the function that turns a text from the run's input into the path to open. With `allowDirs`, the result is a
 * real path inside one of those folders. The error is the same whether or not the file exists.
 */
export function inputPaths(cwd: string, allowDirs: readonly string[] | undefined): (text: string) => string {
  if (!allowDirs) return (text) => resolveCopiedPath(cwd, text);
  return (text) => {
    const path = realPath(resolveCopiedPath(cwd, text));
    if (path && !isEnvFile(path) && allowDirs.map(realPath).some((dir) => dir && isInside(path, dir)))
      return path;
    const advice =
      allowDirs.length > 0
        ? `Give a URL, or the absolute path of a file in ${allowDirs.join(" or ")}.`
        : "No folder is allowed, so give a URL.";
    throw new InputError(
      `${JSON.stringify(excerpt(text, 200))} is not a file in a folder that this run may read. ${advice}`,
      { code: "path_not_allowed" },
    );
  };
}

/** An allowed folder is often the project's own, where `.env` holds the API token. */
function isEnvFile(path: string): boolean {
  return basename(path).toLowerCase() === ".env";
}

function realPath(path: string): string | undefined {
  try {
    return realpathSync(path);
  } catch {
    return undefined;
  }
}
