import type { ErrorInfo } from "@replicate-agent/core";
import type { Allowance, Purse, Reservation, Settlement } from "../calls/budget.js";
import type { Peers } from "../calls/scopes.js";
import type { ApprovalAnswered } from "../journal/records.js";
import type { LogEntry, Pass, PassEntry } from "./entries.js";

/** What a person has said of a question, that they have left it open, or that the run is to start nothing new. */
export type ClusterAnswer = ApprovalAnswered | Extract<PassEntry, { type: "pass.declined" | "pass.drained" }>;

/** The workers, as the process that submits runs sees them. Its store has a run as running while they are at it. */
export interface Cluster {
  /** Hands over a run that the caller holds and has synced. */
  begin(run: string, pass: Pass, opening: Opening): Promise<void>;
  /**
   * Gives `hear` the log from the start of the run's latest pass, and resolves when the workers have let the run go or
   * the signal aborts. It gives why, if they gave it up.
   */
  follow(
    run: string,
    hear: (entries: readonly LogEntry[]) => void,
    signal: AbortSignal,
  ): Promise<ErrorInfo | undefined>;
  /** Whether workers have the run now. */
  has(run: string): Promise<boolean>;
  /** Resolves when they do not. */
  ended(run: string): Promise<void>;
  /** False if no pass is under way. */
  answer(run: string, answer: ClusterAnswer): Promise<boolean>;
}

export interface Opening {
  readonly secrets: readonly string[];
  readonly answer: ApprovalAnswered | undefined;
  readonly isCanceled: boolean;
}

/** The other processes, as one worker's copy of a pass sees them. */
export interface Link extends Pick<Peers, "admitStart"> {
  /** Never throws. The entry is logged soon, and in order. */
  append(entry: LogEntry): void;
  /** Resolves when all that was appended is logged, and all that the others had logged by then is learnt. */
  sync(): Promise<void>;
  /** Learns what the others have logged. */
  catchUp(): Promise<void>;
  allowance(purse: Purse): Allowance;
  /** Ends a reservation that a lost worker may have left open. */
  settle(purse: Purse, call: Reservation, settlement: Settlement): Promise<void>;
}
