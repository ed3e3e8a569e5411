import type { RunControls, RunEvent, RunResult } from "@replicate-agent/engine";
import { type Outcome, outcomeOfResult } from "./outcome.js";

export type StartRun = (
  controls: Pick<RunControls, "signal" | "drain" | "detach" | "onEvent">,
) => Promise<RunResult>;

const STEP_END_EVENTS: readonly RunEvent["type"][] = [
  "step.succeeded",
  "step.skipped",
  "step.failed",
  "step.paused",
  "step.canceled",
];

/**
 * One execution of a run in this process, from a start or a resume until the run stops. An execution does not belong to
 * a request: any number of requests may wait for it, or none.
 */
export class Execution {
  /** Resolves with the run's id once the run has passed its check. If the check fails, `ended` rejects instead. */
  readonly started: Promise<string>;
  readonly ended: Promise<Outcome>;
  readonly listeners: Set<(event: RunEvent) => void> = new Set();
  /** The paths of the steps that have started and not ended. */
  readonly activeSteps: Set<string> = new Set();
  private readonly canceler = new AbortController();
  private readonly drainer = new AbortController();
  private readonly detacher = new AbortController();

  constructor(startRun: StartRun) {
    let start: (id: string) => void;
    let last: RunResult;
    const notices = new Set<string>();
    const onEvent = (event: RunEvent): void => {
      if (event.type === "run.started") start(event.run);
      else if (event.type === "notice") notices.add(event.message);
      // The result that a run returns still holds its secrets. This event does not.
      else if (event.type === "run.finished") last = event;
      else if (event.type === "step.started") this.activeSteps.add(event.step);
      else if (STEP_END_EVENTS.includes(event.type)) this.activeSteps.delete(event.step);
      for (const listener of this.listeners) listener(event);
    };
    this.started = new Promise((resolve) => {
      start = resolve;
    });
    this.ended = startRun({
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
