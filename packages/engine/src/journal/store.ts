import { type Json, ReplicateAgentError, StoreError } from "@replicate-agent/core";
import type { RunLabels } from "../workflow/running/options.js";
import type { RunStatus } from "../workflow/running/result.js";
import type { JournalRecord } from "./records.js";

export interface NewRun {
  readonly id: string;
  readonly workflow: string;
  readonly offline: boolean;
  /** The batch in which the run is a row. A batch's own journal is stored as a run whose `batch` is its own id. */
  readonly batch?: string;
  readonly labels?: RunLabels;
}

export interface StoredRun extends NewRun {
  /** `interrupted` is a run whose process died. */
  readonly status: RunStatus | "running" | "interrupted";
  /** Milliseconds since the epoch. */
  readonly createdAt: number;
  readonly updatedAt: number;
}

/** Selects runs. Every condition that is set must hold. */
export interface RunQuery {
  /** The run has one of these statuses. */
  readonly status?: readonly StoredRun["status"][] | undefined;
  readonly workflow?: string | undefined;
  /** The run has all these labels. */
  readonly labels?: RunLabels | undefined;
  /** The run is a row of this batch. With `null`, it is in no batch. */
  readonly batch?: string | null | undefined;
  /** Selects the batches' own journals, which are otherwise left out. */
  readonly batches?: boolean | undefined;
  /** The run is older than this one. Of two runs with one `createdAt`, that with the lower id counts as older. */
  readonly before?: Pick<StoredRun, "createdAt" | "id"> | undefined;
  /** Only this many of the newest are wanted. */
  readonly limit?: number | undefined;
}

/** Records that follow others, and the cursor with which to ask for those that follow them. */
export interface LaterRecords {
  readonly records: JournalRecord[];
  readonly cursor: number;
}

/** The `call.ended` records of one run and model, added up. */
export interface CostTotal {
  readonly run: string;
  readonly model: string;
  readonly calls: number;
  readonly nanos: number;
  readonly unpriced: number;
  /** The parts of `nanos` whose records have that `basis`. What a store leaves out is shown as estimated. */
  readonly billed?: number;
  readonly computed?: number;
}

/** The right to write a run's journal, which one holder has at a time. */
export interface RunHold {
  /** Never throws. The record may be committed later, in a group, but always in order. */
  append(record: JournalRecord): void;
  /** Resolves when all that was appended would survive a power cut. */
  sync(): Promise<void>;
  cancelRequested(): Promise<boolean>;
  /** Commits, sets the status and releases the run. Without a status, the run keeps the status that it had before. */
  release(status?: RunStatus): Promise<void>;
}

export interface RecordsOptions {
  /**
   * Lets the store load a large value only when its field is read. The store must then still be open, and must still
   * have the run.
   */
  readonly lazy?: boolean;
}

/**
 * Where runs are kept. Methods fail with a `StoreError`. `@replicate-agent/testing` has the suite that every store must
 * pass.
 */
export interface RunStore {
  /** Where runs keep their files, each in a folder named by its id. */
  readonly filesDir: string | undefined;
  /** Creates a run and holds it. It refuses an id that is taken, as `run_held`, even if another process took it. */
  create(run: NewRun): Promise<RunHold>;
  /** Takes hold of a run. It refuses a run whose holder is alive, and replaces a dead holder at once. */
  hold(id: string): Promise<RunHold>;
  get(id: string): Promise<StoredRun | undefined>;
  /**
   * Gives every run, newest first. With a query, a store may leave out the runs that it does not select, which makes
   * lists quick. The engine applies the query to whatever it gets.
   */
  list(query?: RunQuery): Promise<StoredRun[]>;
  records(id: string, options?: RecordsOptions): Promise<JournalRecord[]>;
  /** Lets a listener read only what is new. A cursor of 0 is the start. Large values may be loaded lazily. */
  recordsAfter?(id: string, cursor: number): Promise<LaterRecords>;
  /** With `runs`, a store may leave out the totals of the other runs. */
  costs(runs?: readonly string[]): Promise<CostTotal[]>;
  /** Asks a run's holder to cancel it. */
  requestCancel(id: string): Promise<void>;
  /** Removes a run, with its journal, costs and cache entries. Its claims stay. Refuses a run that is held. */
  remove(id: string): Promise<void>;
  /** Gives about how many bytes of disk removing these runs would free, besides their files. */
  bytesOf?(ids: readonly string[]): Promise<number>;
  /** Assigns a job to a call permanently. It gives false if another call has the job, or this call has another job. */
  claim(job: string, call: string): Promise<boolean>;
  claimant(job: string): Promise<string | undefined>;
  cached(key: string): Promise<Json | undefined>;
  /** Replaces any entry with this key. */
  cache(key: string, run: string, value: Json): Promise<void>;
  /** Gives the router's statistics for an agent. */
  learnt(key: string): Promise<Json | undefined>;
  /** Replaces an agent's statistics with the result of `update`, without losing another process's update. */
  learn(key: string, update: (learnt: Json | undefined) => Json): Promise<void>;
  close(): Promise<void>;
}

export function isBatch({ id, batch }: NewRun): boolean {
  return id === batch;
}

export function unknownRun(id: string): ReplicateAgentError {
  return new ReplicateAgentError(`There is no run "${id}" in this store.`, { code: "unknown_run" });
}

export function runIsHeld(id: string): StoreError {
  return new StoreError(`Run ${id} is already running. Wait for it to stop, or cancel it.`, {
    code: "run_held",
  });
}
