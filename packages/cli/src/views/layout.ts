export type Tone = "plain" | "good" | "bad" | "quiet";

/** A piece of a run's story. */
export interface Block {
  readonly title: string;
  readonly body?: string;
  readonly tone: Tone;
}

/** Puts a run's story on a terminal or into a pipe. `heading` is a step's `[Step 1/3] drafter`, and identifies it. */
export interface Layout {
  block(block: Block): void;
  stepStarted(heading: string): void;
  stepText(heading: string, text: string): void;
  /** A step that was skipped or reused ends without having started. */
  stepEnded(heading: string, block: Block): void;
  standAside<T>(ask: () => Promise<T>): Promise<T>;
  close(): void;
}
