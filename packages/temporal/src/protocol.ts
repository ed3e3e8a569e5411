// The messages between clients, workflows and activities. Temporal stores them and replays them to later versions of
// the workflows, so their field names are a released format and must not be renamed.

import type { ErrorInfo, RunStatus } from "@replicate-agent/engine";
import type { Verdict } from "@replicate-agent/engine/scheduler";
import type { LogEntry } from "./log-entries.js";
import type { Address, GraphShape } from "./workflows/schedule-remotely.js";

/**
 * A log entry, or a reference to a file in the run's folder for an entry that is secret or too large for Temporal's
 * history.
 */
export type PackedEntry = LogEntry | { readonly type: "large" | "secret"; readonly file: string };

/**
 * Entries that were added to the log together. A run's log is a list of chunks: the older chunks are in the shared
 * folder, and the latest are in the run's workflow.
 */
export interface LogChunk {
  /** The id of the `PassParticipant` that wrote the chunk. It is absent if a client or the workflow wrote the chunk. */
  readonly by?: string;
  readonly entries: readonly PackedEntry[];
}

/** A consecutive part of a run's log. */
export interface LogTail {
  /** The index in the log of the first chunk. */
  readonly from: number;
  /** The chunks of the log, in order. They have nothing to do with a batch of rows. */
  readonly batches: readonly LogChunk[];
}

export interface RunStart {
  readonly run: string;
  /** The length of the log when the pass began. It identifies the pass among the run's passes. */
  readonly start: number;
  /** The concurrency limit: the most nodes that may run on workers at once. */
  readonly lanes: number;
  readonly isCanceled: boolean;
}

/** The result of a run's workflow. */
export interface RunEnd {
  readonly status: RunStatus;
  /** The reason why the workers gave up on the run, if they did. */
  readonly refusal?: ErrorInfo | undefined;
}

/** The input of the `advance` activity, which is one attempt at one node. */
export interface NodeTask extends Pick<RunStart, "run" | "start"> {
  /** The fencing token that entitles this attempt to work on the node. */
  readonly ticket: number;
  readonly address: Address;
}

export interface PassEnding extends RunEnd {
  /** The steps that wait for a person. */
  readonly waiting: readonly string[];
  /** The key of the run's own budget, if the run has one. That budget's workflow is closed when the pass ends. */
  readonly purse?: string | undefined;
  /** The same for the run's own limit on calls. */
  readonly callLimit?: string | undefined;
}

/** The path of the shared folder on a worker, and the id that distinguishes that folder from others. */
export interface FolderLocation {
  readonly dir: string;
  readonly id: string;
}

export interface Activities {
  advance(
    task: NodeTask,
  ): Promise<{ readonly reply: Verdict | GraphShape; readonly ending?: PassEnding | undefined }>;
  /** Writes a part of the log to the shared folder. If an ending is given, it also marks the run as stopped. */
  archive(run: string, tail: LogTail, ending?: PassEnding): Promise<void>;
  whereFilesAre(): Promise<FolderLocation>;
}

/** The update by which a `PassParticipant` appends to the log, reads the log, and shows that its worker is alive. */
export interface Exchange {
  /** The id of the participant. */
  readonly session: string;
  readonly start: number;
  /**
   * The sequence number of this exchange among the participant's exchanges, which makes a repeated exchange harmless.
   */
  readonly number: number;
  /** How many chunks of the log the participant has already read. */
  readonly has: number;
  readonly entries: readonly PackedEntry[];
  /** The fencing tokens that the participant asks to start working under. */
  readonly arriving: readonly number[];
  /** The fencing tokens that the participant is working under. */
  readonly working: readonly number[];
  /** The fencing tokens that the participant releases. */
  readonly done: readonly number[];
}

/**
 * The chunks that the participant has not read, and the arriving tokens that are no longer valid. The reply is `null`
 * if the participant was presumed dead and its work was reassigned. In that case none of its entries were logged.
 */
export type ExchangeReply = (LogTail & { readonly refused: readonly number[] }) | null;

/** An update to a shared budget. Amounts are in nanodollars. */
export interface BudgetChange {
  readonly action: "reserve" | "reopen" | "settle";
  /** The run id and step path. One step of one run has at most one reservation at a time. */
  readonly holder: string;
  readonly call: string;
  readonly nanos: number;
  readonly limit: number;
  /** The initial spend: what was spent or reserved before the workers began to count. */
  readonly brought: number;
  readonly costClass: string;
  readonly metered: boolean;
  /** A cost that was measured for the cost class, either before the workers began to count or by this settlement. */
  readonly measured?: number | undefined;
  /** Likewise, the cost of a call that failed. */
  readonly failed?: number | undefined;
}

/**
 * The reply to a reservation. `nanos` is the amount that the call must reserve, and `used` is what was already spent
 * or reserved.
 */
export interface BudgetReply {
  readonly verdict: "reserve" | "measuring" | "full" | "refuse";
  readonly nanos: number;
  readonly used: number;
}

export interface StartRequest {
  readonly perMinute?: number | undefined;
  readonly holdMs: number;
}

/**
 * The workflow types. `purse` keeps a shared budget, `account` keeps a provider's rate limit, and `files` finds the
 * shared folder.
 */
export const WORKFLOWS = { run: "run", purse: "purse", account: "account", files: "files" } as const;
export const MESSAGES = {
  exchange: "exchange",
  tail: "tail",
  answer: "answer",
  change: "change",
  close: "close",
  admit: "admit",
} as const;

/** The failure types by which an activity says that another worker should take the node. */
export const FAILURES = { refused: "worker_refused", left: "worker_left" } as const;

export function workflowId(kind: keyof typeof WORKFLOWS, key: string): string {
  return `replicate-agent/${kind}/${key}`;
}
