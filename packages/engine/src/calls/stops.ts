import { setMaxListeners } from "node:events";
import { ReplicateAgentError } from "@replicate-agent/core";

/** The three ways in which a run stops. Each signal's reason is an error whose code says which it was. */
export class Stops {
  private readonly halt = new AbortController();
  private readonly interrupt = new AbortController();
  private readonly leave = new AbortController();

  /** Nothing new may start. Jobs in flight go on, and are fetched. */
  readonly halted: AbortSignal = this.halt.signal;
  /** The run was canceled or detached: stop waiting for jobs. */
  readonly interrupted: AbortSignal = this.interrupt.signal;
  /** Leave jobs as they are, for a resume. */
  readonly detached: AbortSignal = this.leave.signal;

  constructor() {
    setMaxListeners(0, this.halted, this.interrupted, this.detached);
  }

  haltNewWork(): void {
    if (this.halted.aborted) return;
    this.halt.abort(
      new ReplicateAgentError("The run stopped before this step could start.", { code: "halted" }),
    );
  }

  cancel(): void {
    const reason = new ReplicateAgentError("The run was canceled.", { code: "canceled" });
    for (const controller of [this.halt, this.interrupt]) controller.abort(reason);
  }

  detach(): void {
    const reason = new ReplicateAgentError("The run was told to stop.", { code: "detached" });
    for (const controller of [this.halt, this.interrupt, this.leave]) controller.abort(reason);
  }
}

export function hasCode(error: unknown, ...codes: string[]): error is ReplicateAgentError {
  return ReplicateAgentError.isInstance(error) && codes.includes(error.code);
}
