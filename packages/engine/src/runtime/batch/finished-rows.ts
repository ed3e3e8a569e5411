import { join } from "node:path";
import { compact, filesIn } from "@replicate-agent/core";
import { calledAgentWasEdited } from "../../compiler/resolve.js";
import type { JournalRecord, StepSucceeded } from "../../journal/records.js";
import type { StoredRun } from "../../journal/store.js";
import { decode, encode } from "../../values/codec.js";
import { statsOf } from "../../values/disk.js";
import { hashOf } from "../../values/hash.js";
import type { RunResults } from "../delivery/run-results.js";
import type { BatchJournal } from "./batch-journal.js";
import type { Row } from "./rows/sheet.js";
import type { RowResult } from "./types.js";
import type { BatchPass, RowTask } from "./validate-rows.js";

// Replaying a finished row buys nothing, but over thousands of rows it takes many seconds. A row that has succeeded
// therefore leaves a summary in the store's cache, with all that its result depends on. A later pass uses the summary
// while none of that has changed, and otherwise replays the row. A summary never decides what is bought.

/** Some disks record times only this finely, so a file that was changed this lately could change again unnoticed. */
const CLOCK_STEP_MS = 2000;

/** A pass holds the summaries of all its rows in memory, so a longer output is read from its journal instead. */
const MAX_KEPT_OUTPUT = 1000;

/** What a pass needs to list a finished row in its results. */
export interface RowSummary
  extends Pick<RowResult, "cost" | "truncated" | "files">,
    Pick<RowTask, "savedNames"> {
  /** Its cells, with secrets hidden. */
  readonly shown: readonly unknown[];
  /** Its output, with secrets hidden, if that is short. */
  readonly output?: unknown;
}

interface StoredSummary {
  readonly summary: RowSummary;
  readonly digest: string;
  readonly updatedAt: number;
  readonly handlers: readonly Pick<StepSucceeded, "agents" | "calledAgents">[];
  /** The local files that the row read, each with its size and its times of change. */
  readonly read: readonly (readonly [path: string, stamp: string])[];
  /** The row's files in the store and their copies, each with its size and the time at which it was written. */
  readonly written: readonly (readonly [path: string, stamp: string])[];
}

/** The summaries of one batch's finished rows. */
export class FinishedRows {
  private readonly startedAt = Date.now();
  private readonly passDigest: string;

  constructor(
    private readonly pass: BatchPass,
    private readonly batchJournal: BatchJournal,
  ) {
    const { plan, sheet, services } = pass;
    const { output, inputSchema } = plan.workflow;
    const folders = [process.cwd(), sheet.dir, batchJournal.out, services.store.filesDir];
    this.passDigest = hashOf([plan.outline, output, inputSchema, sheet.columns, folders]);
  }

  /** Gives the row's summary if replaying the row would change nothing. */
  async find(row: Row, run: StoredRun): Promise<RowSummary | undefined> {
    const { services, redo } = this.pass;
    if (run.status !== "succeeded" || redo?.covers(row)) return undefined;
    const stored = decode((await services.store.cached(`row ${run.id}`)) ?? null) as StoredSummary | null;
    const isCurrent =
      stored?.updatedAt === run.updatedAt &&
      stored.digest === this.digestOf(row) &&
      stored.read.every(([path, stamp]) => stampOfRead(path) === stamp) &&
      stored.written.every(([path, stamp]) => stampOfWritten(path) === stamp);
    if (!isCurrent) return undefined;

    for (const handler of stored.handlers)
      if (await calledAgentWasEdited(services, handler)) return undefined;
    return stored.summary;
  }

  /** Gives the summary of a row that has just succeeded, and stores it unless the next pass would have something to do for the row. */
  async keep(
    { row, shown, savedNames }: RowTask,
    runResults: RunResults,
    { status, cost, truncated, files }: RowResult,
  ): Promise<RowSummary | undefined> {
    const { run, history, steps } = runResults;
    // A pass tries again the steps whose failure was handled.
    if (status !== "succeeded" || hasFailedStep(history.records)) return undefined;

    const isShort = JSON.stringify(runResults.output ?? null).length <= MAX_KEPT_OUTPUT;
    const output = isShort ? runResults.masked(runResults.output) : undefined;
    const summary = compact({ shown, savedNames, cost, truncated, files, output });

    const { store } = this.pass.services;
    const results = [...history.currentResults.values()];
    const read = [...new Set(results.flatMap(({ files = {} }) => Object.keys(files)))];
    const stored = filesIn(steps.map(({ value }) => value)).map(({ path }) => path);
    const { out, copies: copiesByRun } = this.batchJournal;
    const paths = [...Object.values(files), ...(copiesByRun.get(run.id) ?? []).map(({ path }) => path)];
    const copies = paths.map((path) => join(out, path));
    const written = [...new Set([...stored, ...copies])];

    const mayBeChanging = (path: string): boolean =>
      (statsOf(path)?.ctimeMs ?? 0) > this.startedAt - CLOCK_STEP_MS;
    if (history.calls.open.size > 0 || read.some(mayBeChanging) || !written.every(statsOf)) return summary;

    const entry: StoredSummary = {
      summary,
      digest: this.digestOf(row),
      updatedAt: run.updatedAt,
      handlers: results.flatMap(({ agents, calledAgents }) =>
        (agents ?? calledAgents) ? [{ agents, calledAgents }] : [],
      ),
      read: read.map((path) => [path, stampOfRead(path)]),
      written: written.map((path) => [path, stampOfWritten(path)]),
    };
    // Without its summary, the row is only replayed.
    await store.cache(`row ${run.id}`, run.id, encode(entry)).catch(() => {});
    return summary;
  }

  private digestOf(row: Row): string {
    return hashOf([this.passDigest, row.cells, this.pass.sheet.inputOf(row)]);
  }
}

/** Whether the latest outcome of any step was a failure. */
function hasFailedStep(records: readonly JournalRecord[]): boolean {
  const failed = new Set<string>();
  for (const record of records) {
    if (record.type === "step.failed") failed.add(record.step);
    else if (
      record.type === "step.succeeded" ||
      (record.type === "step.decided" && record.skip !== undefined)
    )
      failed.delete(record.step);
  }
  return failed.size > 0;
}

function stampOfRead(path: string): string {
  const stats = statsOf(path);
  return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`;
}

/** The inode's own time of change is left out, because each new hard link to a stored file changes it. */
function stampOfWritten(path: string): string {
  const stats = statsOf(path);
  return `${stats?.size} ${stats?.mtimeMs}`;
}
