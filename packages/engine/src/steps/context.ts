import type { ErrorInfo, FileValue } from "@replicate-agent/core";
import type { CallEnvironment } from "../calls/environment.js";
import type { Flow } from "../dataflow/scope.js";
import type { StepEvent } from "./events.js";

/** All that a step needs of its run. */
export interface RunContext extends CallEnvironment {
  readonly cwd: string;
  /** Reads each local file once a run. */
  readonly openFile: (path: string) => FileValue;
  emit(event: StepEvent): void;
}

export type StepOutcome =
  | { readonly status: "succeeded"; readonly value: unknown }
  /** With no flow to pass on, the step's own edges are dead. */
  | { readonly status: "skipped"; readonly reason: string; readonly passes: Flow | undefined }
  | { readonly status: "failed" | "paused" | "canceled"; readonly error: ErrorInfo };

/** Gives the result of the first call again on every later one. */
export function once<T>(make: () => T): () => T {
  let made: { readonly value: T } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}
