import { existsSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { join, sep } from "node:path";
import type { FileValue, Json } from "@replicate-agent/core";
import { assertOptions, filesIn, rules } from "@replicate-agent/core";
import { deliveryOf } from "../journal/deliveries.js";
import { UPLOADED_BATCHES, UPLOADS } from "../journal/file-index.js";
import { History } from "../journal/history.js";
import type { JournalRecord } from "../journal/records.js";
import { isBatch, type RunStore, type StoredRun } from "../journal/store.js";
import { decode } from "../values/codec.js";
import { statsOf } from "../values/disk.js";
import { bytesOnlyIn } from "../values/disk-usage.js";
import { hasCode } from "../values/errors.js";
import { isInUse } from "./batch/batch-journal.js";
import { readMarker } from "./batch/out/marker.js";

export interface PruneOptions {
  /** Seconds since a run last stopped. Default: 30 days. */
  readonly olderThan?: number;
  /** Also remove real runs that did not succeed, whose paid steps a resume could still use. */
  readonly unfinished?: boolean;
  /** Also remove runs that hold the only copy of a result file that was paid for. */
  readonly discardFiles?: boolean;
  /** It is called for each run that is kept only because of such a file. */
  readonly onKept?: (id: string) => void;
  /** It is called once, with about how many bytes of disk are freed. What other runs also hold is not counted. */
  readonly onFreed?: (bytes: number) => void;
  /** Only say what would be removed. */
  readonly dryRun?: boolean;
}

/**
 * Removes old uploads, and old runs with their files, costs and cache entries, and gives the runs' ids. It never removes a running run, and
 * by default it keeps a run whose paid result files were never copied out. The rows of a batch are removed together,
 * and only once the batch's folder is gone, unless that folder is in the store.
 */
export async function pruneRuns(store: RunStore, options: PruneOptions = {}): Promise<string[]> {
  assertOptions("pruneRuns", options, {
    olderThan: rules.amount,
    unfinished: rules.flag,
    discardFiles: rules.flag,
    onKept: rules.function,
    onFreed: rules.function,
    dryRun: rules.flag,
  });
  const {
    olderThan = 30 * 86_400,
    unfinished = false,
    discardFiles = false,
    onKept,
    onFreed,
    dryRun = false,
  } = options;

  const before = Date.now() - olderThan * 1000;
  const isOld = (run: StoredRun): boolean =>
    run.status !== "running" &&
    run.updatedAt <= before &&
    (run.status === "succeeded" || run.offline || unfinished || isBatch(run));

  const runs = await store.list();
  const withFiles = new Set<string>();
  for (const run of discardFiles ? [] : runs.filter(isOld)) {
    if (!(await holdsOnlyCopy(store, run))) continue;
    withFiles.add(run.id);
    onKept?.(run.id);
  }

  const isRemovable = (run: StoredRun): boolean => isOld(run) && !withFiles.has(run.id);
  const keptBatches = new Set(runs.filter((run) => !isRemovable(run)).map(({ batch }) => batch));
  const uploaded = await uploadedBatches(store, before);
  for (const { id } of runs.filter(isBatch)) {
    const isUploaded = uploaded.some(({ batch }) => batch === id);
    if (!keptBatches.has(id) && !isUploaded && (await isInUse(store, id))) keptBatches.add(id);
  }

  const staysWithBatch = ({ batch }: StoredRun): boolean => batch !== undefined && keptBatches.has(batch);
  const removable = runs.filter((run) => isRemovable(run) && !staysWithBatch(run));
  // A run has its own copy of each upload in its input, so an old upload is no longer needed.
  const uploads = await oldEntries(store.filesDir, UPLOADS, before);
  const leftFolders = (): string[] =>
    uploaded.filter(({ batch }) => batch === undefined || !keptBatches.has(batch)).map(({ dir }) => dir);
  onFreed?.(
    uploads.reduce(
      (sum, path) => sum + (statsOf(path)?.size ?? 0),
      await bytesOf(store, removable, leftFolders()),
    ),
  );

  // A batch is removed before its rows, so that it is never found with some of its rows missing.
  for (const { id } of removable.filter(isBatch)) {
    if (!dryRun && !(await remove(store, id))) keptBatches.add(id);
  }
  const removed: string[] = [];
  for (const run of removable) {
    if (isBatch(run) || staysWithBatch(run)) continue;
    if (dryRun || (await remove(store, run.id))) removed.push(run.id);
  }
  for (const path of dryRun ? [] : [...uploads, ...leftFolders()])
    await rm(path, { recursive: true, force: true });
  return removed;
}

/** Gives the old folders of batches that were made of uploads. One that was only ever forecast has no batch. */
async function uploadedBatches(
  { filesDir }: RunStore,
  before: number,
): Promise<{ dir: string; batch: string | undefined }[]> {
  const dirs = await oldEntries(filesDir, UPLOADED_BATCHES, before);
  return Promise.all(dirs.map(async (dir) => ({ dir, batch: (await readMarker(join(dir, "out")))?.batch })));
}

async function oldEntries(filesDir: string | undefined, folder: string, before: number): Promise<string[]> {
  if (filesDir === undefined) return [];
  const dir = join(filesDir, folder);
  const paths = (await readdir(dir).catch(() => [])).map((name) => join(dir, name));
  return paths.filter((path) => (statsOf(path)?.mtimeMs ?? Infinity) <= before);
}

async function bytesOf(
  store: RunStore,
  runs: readonly StoredRun[],
  otherFolders: readonly string[],
): Promise<number> {
  const { filesDir } = store;
  const ids = runs.map(({ id }) => id);
  const folders = filesDir === undefined ? [] : ids.map((id) => join(filesDir, id));
  return bytesOnlyIn([...folders, ...otherFolders]) + ((await store.bytesOf?.(ids)) ?? 0);
}

/** Whether a run that paid for something has a result file in the store that was never copied out. */
async function holdsOnlyCopy(store: RunStore, { id, offline }: StoredRun): Promise<boolean> {
  if (offline) return false;
  const records = await store.records(id, { lazy: true });
  if (!records.some(({ type }) => type.startsWith("call.") || type === "step.restored")) return false;
  const delivered = (await deliveryOf(store, id)) ?? {};
  // The results of a batch of uploads are written inside the store, and are removed with it.
  const isCopiedOut = (sha256: string): boolean =>
    delivered[sha256]?.startsWith(`${store.filesDir}${sep}`) === false;
  return resultFilesIn(records, store.filesDir).some(
    ({ sha256, path }) => !isCopiedOut(sha256) && existsSync(path),
  );
}

/**
 * Gives a run's result files: those of its output, else of its top-level steps, else of any step. For a run that has
 * not succeeded, every file that it paid for counts.
 */
function resultFilesIn(records: readonly JournalRecord[], filesDir: string | undefined): FileValue[] {
  const filesOf = (values: readonly (Json | undefined)[]): FileValue[] =>
    filesIn(values.map((value) => decode(value ?? null, filesDir)));
  const { ending: end, currentResults, restored } = new History(records);
  if (end?.status !== "succeeded")
    return filesOf(
      records.map((record) =>
        record.type === "call.ended" && record.status === "succeeded" ? record.value : undefined,
      ),
    );

  const inOutput = filesOf([end.output]);
  if (inOutput.length > 0) return inOutput;

  const steps = [...currentResults.values(), ...restored.values()].filter(
    ({ step }) => !end.passedOver?.includes(step),
  );
  const atTop = filesOf(steps.filter(({ step }) => !step.includes("/")).map(({ value }) => value));
  return atTop.length > 0 ? atTop : filesOf(steps.map(({ value }) => value));
}

/** Removes a run and its files. It gives false if another process has taken or removed the run in the meantime. */
async function remove(store: RunStore, id: string): Promise<boolean> {
  try {
    await store.remove(id);
  } catch (error) {
    if (hasCode(error, "run_held", "unknown_run")) return false;
    throw error;
  }
  if (store.filesDir) await rm(join(store.filesDir, id), { recursive: true, force: true });
  return true;
}
