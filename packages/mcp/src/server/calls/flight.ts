import type { RunControls, RunEvent, RunResult } from "@replicate-agent/engine";
import { type Outcome, outcomeOfResult } from "./outcome.js";

export type Drive = (controls: Pick<RunControls, "signal" | "onEvent">) => Promise<RunResult>;

/** One stretch of a run in this process. It belongs to no request, so any number may follow it, or none. */
export class Flight {
  /** Resolves with the run's id once it has passed its check. If it does not pass, `ended` rejects. */
  readonly started: Promise<string>;
  readonly ended: Promise<Outcome>;
  readonly listeners: Set<(event: RunEvent) => void> = new Set();
  private readonly canceler = new AbortController();

  constructor(drive: Drive) {
    let start: (id: string) => void;
    let last: RunResult;
    const notices = new Set<string>();
    const onEvent = (event: RunEvent): void => {
      if (event.type === "run.started") {
        // What was said of an earlier pause no longer holds.
        notices.clear();
        start(event.run);
      }
      if (event.type === "notice") notices.add(event.message);
      // The result that a run returns still holds its secrets. This event does not.
      if (event.type === "run.finished") last = event;
      for (const listener of this.listeners) listener(event);
    };
    this.started = new Promise((resolve) => {
      start = resolve;
    });
    this.ended = drive({ signal: this.canceler.signal, onEvent }).then(() => ({
      ...outcomeOfResult(last),
      notices: [...notices],
    }));
  }

  cancel(): void {
    this.canceler.abort();
  }
}
