import type { ErrorInfo } from "@replicate-agent/core";
import type { ApprovalRequest } from "../calls/approvals.js";
import type { Work } from "../compiler/plan.js";

/** Where a value came from when it was not made just now. */
export type Reuse = "journal" | "cache" | "checkpoint";

/** `step` is a path, such as `scenes[2]/picture`. */
export type StepEvent = { readonly step: string } & (
  | { readonly type: "step.started"; readonly kind: Work["kind"]; readonly agent: string }
  | { readonly type: "step.routed"; readonly agent: string; readonly reason: string }
  | ({ readonly type: "approval.requested" } & ApprovalRequest)
  /** Text as it arrives, for show. The step's value is in `step.succeeded`. */
  | { readonly type: "step.chunk"; readonly text: string }
  /** An attempt failed, and `agent` is tried next. */
  | { readonly type: "step.retrying"; readonly agent: string; readonly error: ErrorInfo }
  | {
      readonly type: "step.succeeded";
      readonly kind: Work["kind"];
      readonly value: unknown;
      readonly text: string;
      readonly durationMs: number;
      /** With `journal` and `checkpoint` there was no `step.started`. */
      readonly reused?: Reuse;
    }
  | { readonly type: "step.skipped"; readonly reason: string }
  | { readonly type: "step.failed" | "step.paused" | "step.canceled"; readonly error: ErrorInfo }
);
