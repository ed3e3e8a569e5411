// What clients, workflows and activities say to each other. Temporal stores all of it, and replays it to later
// versions of the workflows.

import type { ErrorInfo, RunStatus } from "@replicate-agent/engine";
import type { Verdict } from "@replicate-agent/engine/scheduler";
import type { LogEntry } from "./log-entries.js";
import type { Address, GraphShape } from "./workflows/schedule-remotely.js";

/** An entry that is too large, or too secret, for Temporal's history is a file in the run's folder. */
export type PackedEntry = LogEntry | { readonly type: "large" | "secret"; readonly file: string };

/** A run's log is a list of these. Its older part is in the shared folder, and its tail in the workflow. */
export interface LogChunk {
  /** The session that made it, if one did. */
  readonly by?: string;
  readonly entries: readonly PackedEntry[];
}

export interface LogTail {
  /** The index in the log of the first of these batches. */
  readonly from: number;
  readonly batches: readonly LogChunk[];
}

export interface RunStart {
  readonly run: string;
  /** The length of the log when the pass began, which tells it from the run's other passes. */
  readonly start: number;
  readonly lanes: number;
  readonly isCanceled: boolean;
}

/** What a run's workflow gives. */
export interface RunEnd {
  readonly status: RunStatus;
  /** Why the workers gave the run up, if they did. */
  readonly refusal?: ErrorInfo | undefined;
}

/** One try at one node. */
export interface NodeTask extends Pick<RunStart, "run" | "start"> {
  readonly ticket: number;
  readonly address: Address;
}

export interface PassEnding extends RunEnd {
  /** The steps that wait for a person. */
  readonly waiting: readonly string[];
  /** The key of the purse of the run's own budget. */
  readonly purse?: string | undefined;
}

/** A worker's path of the shared folder, and the id that tells that folder from others. */
export interface FolderLocation {
  readonly dir: string;
  readonly id: string;
}

export interface Activities {
  advance(
    task: NodeTask,
  ): Promise<{ readonly reply: Verdict | GraphShape; readonly ending?: PassEnding | undefined }>;
  /** Moves a part of the log to the shared folder. With an ending, the run is then at rest. */
  archive(run: string, tail: LogTail, ending?: PassEnding): Promise<void>;
  whereFilesAre(): Promise<FolderLocation>;
}

/** A session is one worker's copy of one pass. This is how it adds to the log, reads it, and shows that it lives. */
export interface Exchange {
  readonly session: string;
  readonly start: number;
  /** Counts the session's exchanges, so that a repeat of one changes nothing. */
  readonly number: number;
  /** How much of the log it has. */
  readonly has: number;
  readonly entries: readonly PackedEntry[];
  /** Tickets that it asks to begin, that it is working on, and that it has finished with. */
  readonly arriving: readonly number[];
  readonly working: readonly number[];
  readonly done: readonly number[];
}

/** `null` if the session has been taken for dead, and its work given to another. Nothing of it was logged. */
export type ExchangeReply = (LogTail & { readonly refused: readonly number[] }) | null;

/** One step of one run has one reservation at a time. Amounts are nanodollars. */
export interface BudgetChange {
  readonly action: "reserve" | "reopen" | "settle";
  readonly holder: string;
  readonly call: string;
  readonly nanos: number;
  readonly limit: number;
  readonly brought: number;
  readonly costClass: string;
  readonly metered: boolean;
  /** A cost that has been measured for that class, before the workers began to count or by this settlement. */
  readonly measured?: number | undefined;
}

/** `nanos` is what the call has to reserve, and `used` what was spent or reserved before it. */
export interface BudgetReply {
  readonly verdict: "reserve" | "measuring" | "full" | "refuse";
  readonly nanos: number;
  readonly used: number;
}

export interface StartRequest {
  readonly perMinute?: number | undefined;
  readonly holdMs: number;
}

export const WORKFLOWS = { run: "run", purse: "purse", account: "account", files: "files" } as const;
export const MESSAGES = {
  exchange: "exchange",
  tail: "tail",
  answer: "answer",
  change: "change",
  close: "close",
  admit: "admit",
} as const;

/** The types of failure by which an activity says that another worker should have the node. */
export const FAILURES = { refused: "worker_refused", left: "worker_left" } as const;

export function workflowId(kind: keyof typeof WORKFLOWS, key: string): string {
  return `replicate-agent/${kind}/${key}`;
}
