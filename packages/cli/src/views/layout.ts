export type Tone = "plain" | "good" | "bad" | "quiet";

/** One piece of the output that describes a run. */
export interface Block {
  readonly title: string;
  /** Printable text that ends its last line. */
  readonly body?: Iterable<string> | undefined;
  readonly tone: Tone;
}

/** Prints a run's progress to a terminal or a pipe. A `heading`, such as `[Step 1/3] drafter`, identifies a step. */
export interface Layout {
  block(block: Block): void;
  stepStarted(heading: string): void;
  stepText(heading: string, text: string): void;
  /** A step that was skipped or reused ends without having started. */
  stepEnded(heading: string, block: Block): void;
  standAside<T>(ask: () => Promise<T>): Promise<T>;
  close(): void;
}
