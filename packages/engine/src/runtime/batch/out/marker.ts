import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError, messageOf } from "@replicate-agent/core";
import { syncFolder } from "../../../values/disk.js";

const MARKER = ".batch.json";

/** The file that ties a results folder to its batch in the store. */
export interface Marker {
  readonly batch: string;
  /** The state folder that the batch began with, for the error message when the batch is not found. */
  readonly stateDir?: string | undefined;
}

export async function readMarker(out: string): Promise<Marker | undefined> {
  const path = join(out, MARKER);
  try {
    const marker: Marker = JSON.parse(await readFile(path, "utf8"));
    if (typeof marker.batch !== "string") throw new Error("it names no batch");
    return marker;
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw badOut(`Cannot read ${path}: ${messageOf(cause)}.`);
  }
}

/** Creates the marker exclusively, so that if two processes begin a batch in one folder, only one succeeds. */
export async function writeMarker(out: string, marker: Marker): Promise<void> {
  try {
    await mkdir(out, { recursive: true });
    await writeFile(join(out, MARKER), `${JSON.stringify(marker)}\n`, { flag: "wx", flush: true });
    await syncFolder(out);
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code === "EEXIST") throw outIsBusy(out);
    throw badOut(`Cannot write to ${out}: ${messageOf(cause)}.`);
  }
}

export function badOut(message: string): InputError {
  return new InputError(message, { code: "bad_out" });
}

export function outIsBusy(out: string): InputError {
  return new InputError(`The batch in ${out} is already running. Wait for it to stop.`, {
    code: "batch_held",
  });
}
