import { join, relative } from "node:path";
import type { FileIndex } from "../values/run-files.js";
import type { RunStore } from "./store.js";

/** The folder, beside those of the runs, for files that have been uploaded for use in inputs. */
export const UPLOADS: string = "uploads";
/** The folder beside it for batches that are made of uploads. Each has a folder there, with its inputs and its `out`. */
export const UPLOADED_BATCHES: string = "batches";

/**
 * Keeps the place of each file in the store's cache. An entry belongs to the latest run that has the file, and is
 * removed with that run. The index only saves disk space, so a failure to use it is ignored.
 */
export function fileIndexOf(store: RunStore, run: string): FileIndex | undefined {
  const { filesDir } = store;
  if (filesDir === undefined) return undefined;
  return {
    async find(sha256) {
      const path = await store.cached(`file ${sha256}`).catch(() => undefined);
      return typeof path === "string" ? join(filesDir, path) : undefined;
    },
    note: (sha256, path) => store.cache(`file ${sha256}`, run, relative(filesDir, path)).catch(() => {}),
  };
}
