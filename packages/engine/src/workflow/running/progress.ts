import type { Cost } from "../../values/money.js";

/** A step is `waiting` for a free slot, for a person, or for a resume. */
export type StepState = "waiting" | "running" | "done" | "skipped" | "failed";

/** `step` is a path, such as `scenes[2]/picture`. */
export type StepProgress =
  | { readonly type: "state"; readonly step: string; readonly state: StepState }
  /** A group has found how many items or cells it has. */
  | { readonly type: "members"; readonly step: string; readonly count: number };

/** What a display needs to count a run's steps. It holds no values, so it is cheap to follow for any number of runs. */
export type Progress = { readonly run: string } & (
  | StepProgress
  /** `steps` has every step at any depth, such as `scenes/picture`, and `cost` is that of the earlier passes. */
  | { readonly type: "started"; readonly steps: readonly string[]; readonly cost: Cost }
  | { readonly type: "stopped" }
);
