import { CancellationScope, sleep } from "@temporalio/workflow";

/**
 * Tells which of some durations have passed since it was started, by timers. What a workflow does next must never
 * depend on `Date.now()`: a worker that has just taken the workflow over can read another time than a later replay, and
 * a replay that goes another way blocks the run for good.
 */
export class Stopwatch {
  /** The longest of the durations that have passed, or 0. */
  passedMs = 0;
  private scope: CancellationScope | undefined;

  /** @param durationsMs In ascending order. */
  constructor(private readonly durationsMs: readonly number[]) {}

  /** Does nothing if it has been started before. */
  start(): void {
    if (this.scope) return;
    this.scope = new CancellationScope();
    const run = async (): Promise<void> => {
      for (const duration of this.durationsMs) {
        await sleep(duration - this.passedMs);
        this.passedMs = duration;
      }
    };
    // It rejects only when it is stopped.
    this.scope.run(run).catch(() => {});
  }

  stop(): void {
    this.scope?.cancel();
  }
}
