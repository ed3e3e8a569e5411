import type { RunControls } from "@replicate-agent/engine";

export type Tone = "plain" | "good" | "bad" | "quiet";

/** One piece of the output that describes a run. */
export interface Block {
  readonly title: string;
  /** Printable text that ends its last line. */
  readonly body?: Iterable<string> | undefined;
  readonly tone: Tone;
  /** It says no more than a count of the steps would. */
  readonly isRoutine?: boolean;
}

/** A step as a layout knows it. Its `heading` is such as `[Step 1/3] drafter`. */
export interface ShownStep {
  readonly path: string;
  readonly heading: string;
}

/** Prints a run's progress to a terminal or a pipe. */
export interface Layout {
  /** What the layout wants to be told by the runtime, besides the events. */
  readonly listeners: Pick<RunControls, "onProgress" | "onCost">;
  block(block: Block): void;
  stepStarted(step: ShownStep): void;
  stepText(path: string, text: string): void;
  /** A step that was skipped or reused ends without having started. */
  stepProgress?(path: string, fraction: number): void;
  stepEnded(step: ShownStep, block: Block): void;
  standAside<T>(ask: () => Promise<T>): Promise<T>;
  close(): void;
}
