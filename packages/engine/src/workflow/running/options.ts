import type { Json } from "@replicate-agent/core";
import type { Cost } from "../../values/money.js";
import type { Asker } from "./approval.js";
import type { RunEvent } from "./events.js";
import type { Progress } from "./progress.js";

/** The options that a resume inherits unless it sets its own. */
export interface RunSettings {
  /** US dollars for the whole run, across its resumes. */
  readonly budget?: number;
  /** How many paid calls the whole run may make, across its resumes. It needs no prices. */
  readonly maxCalls?: number;
  /** Seconds for one attempt at any model call, after which its job is canceled. */
  readonly timeout?: number;
  /** Whether to reuse earlier runs' answers to the same calls. */
  readonly cache?: boolean;
  /** Where to write `<workflow>_step_<n>.json` after each step of a sequence. */
  readonly checkpointDir?: string;
  /** The only folders in which the run's input may name files. Unset, it may name any. Constants are not affected. */
  readonly allowDirs?: readonly string[];
  /** The caller's own notes, kept with the run. */
  readonly context?: Json;
}

export interface RunControls extends RunSettings {
  /** Cancels the run and its jobs in flight. */
  readonly signal?: AbortSignal;
  /** Pauses the run at once and leaves its jobs running, for a resume to reattach to. */
  readonly detach?: AbortSignal;
  /** Starts nothing new, and pauses the run once its jobs in flight have been collected. */
  readonly drain?: AbortSignal;
  readonly onEvent?: (event: RunEvent) => void;
  /** It is called whenever a step changes its state. It is for displays that count steps. */
  readonly onProgress?: (progress: Progress) => void;
  /** It is called whenever a call begins or ends, with what the run has cost, including its calls in flight. */
  readonly onCost?: (cost: Cost) => void;
  /** Asks a person while the run waits. Without this callback, an approval or a confirmation pauses the run. */
  readonly onApproval?: Asker;
}

/** A command that a person may run again, such as a CLI command. */
export interface Command {
  /**
   * Distinguishes this command from others with the same target, input and working folder. The CLI uses its definitions
   * files.
   */
  readonly key: Json;
  /** Starts a new run, even if the last one is unfinished. */
  readonly new?: boolean | undefined;
}

/** Names and values by which runs are found and their costs added up, such as `{ customer: "acme" }`. */
export type RunLabels = Readonly<Record<string, string>>;

export interface StartOptions extends RunControls {
  /**
   * All requests with this key share one run, in any process that has the store. With another workflow or input, the
   * key is refused as `key_conflict`.
   */
  readonly idempotencyKey?: string;
  readonly labels?: RunLabels;
}

export interface CallControls extends StartOptions {
  /** Resumes the run that the same command left unfinished, if there is one. Without this option or a key, every run is new. */
  readonly command?: Command;
}

export interface RunOptions extends CallControls {
  /** Restores the steps before this one, counted from 0, from `checkpointDir`, and runs the rest again. */
  readonly resumeFrom?: number;
}
