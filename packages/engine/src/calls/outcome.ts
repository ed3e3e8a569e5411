import type { ErrorInfo } from "@replicate-agent/core";
import { errorInfo } from "@replicate-agent/core";

/** How a call or a step ends when it gives no value. A pause is a value and never an exception, so no user code can catch it. */
export interface NonSuccess {
  readonly status: "failed" | "paused" | "canceled";
  readonly error: ErrorInfo;
}

export type CallOutcome =
  { readonly status: "succeeded"; readonly value: unknown; readonly cached?: boolean } | NonSuccess;

/** These errors are not the step's fault, and nothing is lost by trying again later. */
const PAUSES = [
  "over_budget",
  "insufficient_credit",
  "unreachable",
  "doubtful_job",
  "detached",
  "drained",
  "awaiting_approval",
  "damaged_file",
  "file_changed",
  "lost_secret",
];

/** @param jobIsOpen A job may be running. The step then pauses, since a retry or a fallback would start another. */
export function outcomeOfError(thrown: unknown, jobIsOpen: boolean = false): NonSuccess {
  const error = errorInfo(thrown);
  if (error.code === "canceled" || error.code === "halted") return { status: "canceled", error };
  const pauses = jobIsOpen || PAUSES.includes(error.code) || (thrown as Error)?.name === "StoreError";
  return { status: pauses ? "paused" : "failed", error };
}
