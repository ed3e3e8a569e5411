import type { BatchEvent, BatchOptions, BatchResult } from "../batch/types.js";

export type StartBatch = (
  controls: Pick<BatchOptions, "signal" | "drain" | "detach" | "onEvent" | "onProgress">,
) => Promise<BatchResult>;

/** One pass of a batch that goes on in the background of this process. */
export class BatchExecution {
  /** Resolves once every row has passed its check. It rejects with a refusal. */
  readonly started: Promise<void>;
  readonly result: Promise<BatchResult>;
  /** The paths of the steps that are at work, for each row's run that is. */
  readonly activeSteps: Map<string, Set<string>> = new Map();
  private readonly controllers = {
    signal: new AbortController(),
    drain: new AbortController(),
    detach: new AbortController(),
  };

  constructor(startBatch: StartBatch) {
    let announceStart: () => void;
    const announced = new Promise<void>((resolve) => {
      announceStart = resolve;
    });
    const { signal, drain, detach } = this.controllers;
    this.result = startBatch({
      signal: signal.signal,
      drain: drain.signal,
      detach: detach.signal,
      onEvent: ({ type }: BatchEvent) => type === "batch.started" && announceStart(),
      onProgress: (progress) => {
        if (progress.type === "started") this.activeSteps.set(progress.run, new Set());
        else if (progress.type === "stopped") this.activeSteps.delete(progress.run);
        else if (progress.type === "state")
          this.activeSteps
            .get(progress.run)
            ?.[progress.state === "running" ? "add" : "delete"](progress.step);
      },
    });
    this.started = Promise.race([announced, this.result.then(() => {})]);
  }

  cancel(): void {
    this.controllers.signal.abort();
  }

  drain(): void {
    this.controllers.drain.abort();
  }

  detach(): void {
    this.controllers.detach.abort();
  }
}
