import { STEP_ENDS } from "../../journal/events/event-log.js";
import { onAbort } from "../../values/abort.js";
import type { RunEvent } from "../../workflow/running/events.js";
import type { RunControls } from "../../workflow/running/options.js";
import type { RunResult } from "../../workflow/running/result.js";

export type ExecutionControls = Pick<RunControls, "signal" | "drain" | "detach" | "onEvent">;

/** Starts or resumes a run with these controls. */
export type StartRun = (controls: ExecutionControls) => Promise<RunResult>;

/**
 * This process's part in a run, from a start or a resume until the run stops. An execution does not belong to a
 * request: any number of requests may wait for it, or none.
 */
export class Execution {
  /** Resolves with the run's id once the run has passed its check and is journalled. It rejects with a refusal. */
  readonly started: Promise<string>;
  readonly result: Promise<RunResult>;
  readonly listeners: Set<(event: RunEvent) => void> = new Set();
  /** The paths of the steps that have started and not ended. */
  readonly activeSteps: Set<string> = new Set();
  readonly notices: Set<string> = new Set();
  id: string | undefined;
  /** The result with its secrets hidden, once there is one. */
  shownResult: RunResult | undefined;
  /** Another execution or process has the run, and this one only follows it. */
  isFollower = false;

  private readonly controllers = {
    signal: new AbortController(),
    drain: new AbortController(),
    detach: new AbortController(),
  };

  /** @param own The caller's own signals and listener, which work as they do for any run. */
  constructor(startRun: StartRun, own: ExecutionControls = {}) {
    let announceStart: (id: string) => void;
    const announced = new Promise<string>((resolve) => {
      announceStart = resolve;
    });
    const onEvent = (event: RunEvent): void => {
      if (event.type === "run.started") {
        this.id = event.run;
        this.isFollower = event.joined ?? false;
        announceStart(event.run);
      } else if (event.type === "notice") this.notices.add(event.message);
      else if (event.type === "run.finished") this.shownResult = event;
      else if (event.type === "step.started") this.activeSteps.add(event.step);
      else if (STEP_ENDS.includes(event.type) && "step" in event)
        this.activeSteps.delete(event.step as string);
      for (const listener of this.listeners) listener(event);
      own.onEvent?.(event);
    };

    const { signal, drain, detach } = this.controllers;
    const watching = (["signal", "drain", "detach"] as const).map(
      (name) => own[name] && onAbort(own[name], () => this.controllers[name].abort()),
    );
    this.result = startRun({
      signal: signal.signal,
      drain: drain.signal,
      detach: detach.signal,
      onEvent,
    }).finally(() => {
      for (const stop of watching) stop?.();
    });
    this.started = Promise.race([announced, this.result.then(({ id }) => id)]);
    // Nobody has to wait for an execution, so its failure must not end the process.
    this.started.catch(() => {});
  }

  /** Cancels the run and its jobs. */
  cancel(): void {
    this.controllers.signal.abort();
  }

  /** Starts nothing new, and pauses the run once its calls in flight have ended. */
  drain(): void {
    this.controllers.drain.abort();
  }

  /** Lets go of the run at once, and leaves its jobs running. */
  detach(): void {
    this.controllers.detach.abort();
  }
}
