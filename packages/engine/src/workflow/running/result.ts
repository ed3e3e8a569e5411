import type { ErrorInfo, Untyped } from "@replicate-agent/core";
import type { Cost, CostBasis } from "../../values/money.js";
import type { ApprovalRequest } from "./approval.js";

export type RunStatus = "succeeded" | "failed" | "paused" | "canceled";

export interface StepResult<Value = Untyped> {
  readonly id: string;
  /** `skipped` is only in a callback's `steps`, and in the `output` of a run in which no step ran. */
  readonly status: "succeeded" | "failed" | "paused" | "canceled" | "skipped";
  /** `null` unless the step succeeded. */
  readonly value: Value;
  /**
   * The value in readable form: text as it is, files as paths, a group with one member on each line, and anything else
   * as JSON.
   */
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
  /** The cost of the whole run, across its resumes, including calls in flight. For an offline run it is a forecast. */
  readonly cost: Cost;
  /** How that cost is known. It is absent if the cost is zero. */
  readonly costBasis?: CostBasis;
  readonly offline: boolean;
  /** Why the run did not succeed. */
  readonly error?: ErrorInfo;
  /** The questions that wait for a person, if there are any. */
  readonly approvals?: readonly ApprovalRequest[];
}

/**
 * The result of a workflow whose value has the type `Output`. A run that has not succeeded has no such value, so that
 * is `never` once `status` shows it. Where `status` has not been tested, the value has the type `Output`.
 */
export type RunResultOf<Output> = unknown extends Output
  ? RunResult
  : Omit<RunResult, "status" | "output"> &
      (
        | { readonly status: "succeeded"; readonly output: StepResult<Output> }
        | {
            readonly status: Exclude<RunStatus, "succeeded">;
            readonly output: StepResult<never>;
            readonly error: ErrorInfo;
          }
      );
