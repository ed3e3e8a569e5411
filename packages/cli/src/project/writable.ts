import { lstatSync, mkdtempSync, rmdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { messageOf } from "@replicate-agent/engine";

/** Why files could not be written to a folder, which need not exist yet. It tries, and leaves nothing behind. */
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
