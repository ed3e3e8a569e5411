import type { ErrorInfo } from "@replicate-agent/core";
import type { KindName } from "../declaration.js";
import type { ApprovalRequest } from "./approval.js";
import type { RunResult } from "./result.js";

/** Where a value came from when it was not made just now. */
export type Reuse = "journal" | "cache" | "checkpoint";

/** Tells a cell of a matrix from the others: the value of each axis, as text, in the order in which they are written. */
export type Labels = Readonly<Record<string, string>>;

/** `step` is a path, such as `scenes[2]/picture`. A step in a matrix has the `labels` of its cell. */
export type StepEvent = { readonly step: string; readonly labels?: Labels } & (
  | { readonly type: "step.started"; readonly kind: ReportedKind; readonly agent: string }
  | { readonly type: "step.routed"; readonly agent: string; readonly reason: string }
  | ({ readonly type: "approval.requested" } & ApprovalRequest)
  /** A piece of streamed text, for display only. The step's value is in `step.succeeded`. */
  | { readonly type: "step.chunk"; readonly text: string }
  /** A tool or a handler has said how far it has come, from 0 to 1. */
  | { readonly type: "step.progress"; readonly fraction: number }
  /** An attempt failed, and `agent` is tried next. */
  | { readonly type: "step.retrying"; readonly agent: string; readonly error: ErrorInfo }
  | {
      readonly type: "step.succeeded";
      readonly kind: ReportedKind;
      readonly value: unknown;
      readonly text: string;
      readonly durationMs: number;
      /** With `journal` and `checkpoint` there was no `step.started`. */
      readonly reused?: Reuse;
    }
  | { readonly type: "step.skipped"; readonly reason: string }
  | { readonly type: "step.failed" | "step.paused" | "step.canceled"; readonly error: ErrorInfo }
);

export type RunEventBody =
  | {
      readonly type: "run.started";
      readonly workflow: string;
      readonly input: unknown;
      readonly steps: readonly string[];
      readonly offline: boolean;
      readonly resumed: boolean;
      /** The run had already begun or ended, and this call only follows it. */
      readonly joined?: boolean;
    }
  | StepEvent
  /** A warning from the check, or something that the user should know. Each is given once a run. */
  | { readonly type: "notice"; readonly message: string; readonly step?: string }
  | ({ readonly type: "run.finished" } & RunResult);

/** Secret inputs never appear in an event. */
export type RunEvent = RunEventBody & { readonly run: string };

/**
 * An event as `runtime.events()` gives it. `seq` counts a run's events from 1, over all its passes. A chunk or a progress
 * report is not kept, and has the number of the event before it. `at` is in milliseconds since the epoch.
 */
export type SequencedEvent = RunEvent & { readonly seq: number; readonly at: number };

/** A step's kind as events and outlines give it. A step that calls an agent or a tool is a `call`. */
export type ReportedKind = Exclude<KindName, "agent" | "tool"> | "call";
