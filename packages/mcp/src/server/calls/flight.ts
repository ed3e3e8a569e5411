import type { RunControls, RunEvent, RunResult } from "@replicate-agent/engine";
import { type Outcome, outcomeOfResult } from "./outcome.js";

export type Drive = (
  controls: Pick<RunControls, "signal" | "drain" | "detach" | "onEvent">,
) => Promise<RunResult>;

const STEP_ENDINGS: readonly RunEvent["type"][] = [
  "step.succeeded",
  "step.skipped",
  "step.failed",
  "step.paused",
  "step.canceled",
];

/** One stretch of a run in this process. It belongs to no request, so any number may follow it, or none. */
export class Flight {
  /** Resolves with the run's id once it has passed its check. If it does not pass, `ended` rejects. */
  readonly started: Promise<string>;
  readonly ended: Promise<Outcome>;
  readonly listeners: Set<(event: RunEvent) => void> = new Set();
  /** The paths of the steps that have started and not ended. */
  readonly activeSteps: Set<string> = new Set();
  private readonly canceler = new AbortController();
  private readonly drainer = new AbortController();
  private readonly detacher = new AbortController();

  constructor(drive: Drive) {
    let start: (id: string) => void;
    let last: RunResult;
    const notices = new Set<string>();
    const onEvent = (event: RunEvent): void => {
      if (event.type === "run.started") start(event.run);
      else if (event.type === "notice") notices.add(event.message);
      // The result that a run returns still holds its secrets. This event does not.
      else if (event.type === "run.finished") last = event;
      else if (event.type === "step.started") this.activeSteps.add(event.step);
      else if (STEP_ENDINGS.includes(event.type)) this.activeSteps.delete(event.step);
      for (const listener of this.listeners) listener(event);
    };
    this.started = new Promise((resolve) => {
      start = resolve;
    });
    this.ended = drive({
      signal: this.canceler.signal,
      drain: this.drainer.signal,
      detach: this.detacher.signal,
      onEvent,
    }).then(() => ({ ...outcomeOfResult(last), notices: [...notices] }));
  }

  /** Cancels the run and its jobs. */
  cancel(): void {
    this.canceler.abort();
  }

  /** Starts nothing new, and pauses the run once its calls in flight have ended. */
  drain(): void {
    this.drainer.abort();
  }

  /** Lets go of the run at once, and leaves its jobs running. */
  detach(): void {
    this.detacher.abort();
  }
}
