import { lstatSync, mkdtempSync, rmdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { messageOf } from "@replicate-agent/engine";

/**
 * Returns why a folder is not writable, or `undefined` if it is. The folder need not exist yet. The test creates a
 * temporary folder and removes it again.
 */
export function whyNotWritable(dir: string): string | undefined {
  try {
    let nearest = resolve(dir);
    while (!lstatSync(nearest, { throwIfNoEntry: false }) && nearest !== dirname(nearest))
      nearest = dirname(nearest);
    rmdirSync(mkdtempSync(join(nearest, ".probe-")));
    return undefined;
  } catch (error) {
    return getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
  }
}
