import type { RunControls } from "@replicate-agent/engine";

export type Progress = Parameters<NonNullable<RunControls["onProgress"]>>[0];
export type StepState = Extract<Progress, { type: "state" }>["state"];
