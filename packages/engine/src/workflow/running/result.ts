import type { ErrorInfo, Untyped } from "@replicate-agent/core";
import type { Cost } from "../../values/money.js";
import type { ApprovalRequest } from "./approval.js";

// These shapes are stored. A new record or optional field can be added; any other change needs a new format version
// and a migration in every durable store.
// Values are encoded by `values/codec.ts`, times are milliseconds since the epoch, and money is in nanodollars.

export type RunStatus = "succeeded" | "failed" | "paused" | "canceled";

export interface StepResult {
  readonly id: string;
  /** `skipped` is only in a callback's `steps`, and in the `output` of a run in which no step ran. */
  readonly status: "succeeded" | "failed" | "paused" | "canceled" | "skipped";
  /** `null` unless the step succeeded. */
  readonly value: Untyped;
  /** The value as people read it: text as it is, files as their paths, a group one member a line, else JSON. */
  readonly text: string;
  readonly error?: ErrorInfo;
}

export interface RunResult {
  readonly id: string;
  readonly status: RunStatus;
  readonly output: StepResult;
  /** The top-level steps that ran, in declared order. */
  readonly steps: readonly StepResult[];
  readonly skipped: readonly { readonly id: string; readonly reason: string }[];
  /** A failure halted the run. */
  readonly stoppedEarly: boolean;
  /** For the whole run, across its resumes, with any calls still in flight. Offline, a forecast. */
  readonly cost: Cost;
  readonly offline: boolean;
  /** Why the run did not succeed. */
  readonly error?: ErrorInfo;
  /** The questions that wait for a person, if there are any. */
  readonly approvals?: readonly ApprovalRequest[];
}
