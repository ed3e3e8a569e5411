import { setMaxListeners } from "node:events";
import { ReplicateAgentError } from "@replicate-agent/core";

/** The ways in which a run, or a part of one, stops. Each signal's reason is an error whose code says which it was. */
export class Stops {
  private reason: Error | undefined;
  /** Made only when something waits, since most parts never do. */
  private halt: AbortController | undefined;
  private readonly waitingParts = new Set<Stops>();
  private readonly interrupt: AbortController;
  private readonly leave: AbortController;

  constructor(private readonly parent?: Stops) {
    this.interrupt = parent?.interrupt ?? controller();
    this.leave = parent?.leave ?? controller();
  }

  /** The run was canceled or detached: stop waiting for jobs. */
  get interrupted(): AbortSignal {
    return this.interrupt.signal;
  }

  /** Leave jobs as they are, for a resume. */
  get detached(): AbortSignal {
    return this.leave.signal;
  }

  /** Nothing new may start in this part. Jobs in flight go on, and are fetched. */
  get halted(): AbortSignal {
    if (!this.halt) {
      this.halt = controller();
      for (let part: Stops = this; part.parent; part = part.parent) part.parent.waitingParts.add(part);
      if (this.isHalted) this.halt.abort(this.haltReason());
    }
    return this.halt.signal;
  }

  get isHalted(): boolean {
    return this.haltReason() !== undefined;
  }

  /** A part that halts with this one, and can also halt alone. */
  scoped(): Stops {
    return new Stops(this);
  }

  haltHere(): void {
    if (!this.isHalted)
      this.abort(
        new ReplicateAgentError("The run stopped before this step could start.", { code: "halted" }),
      );
  }

  haltRun(): void {
    this.root().haltHere();
  }

  cancel(): void {
    this.stopRun(new ReplicateAgentError("The run was canceled.", { code: "canceled" }), [this.interrupt]);
  }

  detach(): void {
    this.stopRun(new ReplicateAgentError("The run was told to stop.", { code: "detached" }), [
      this.interrupt,
      this.leave,
    ]);
  }

  private stopRun(reason: Error, controllers: readonly AbortController[]): void {
    this.root().abort(reason);
    for (const each of controllers) each.abort(reason);
  }

  private abort(reason: Error): void {
    this.reason ??= reason;
    this.halt?.abort(this.reason);
    for (const part of this.waitingParts) part.abort(reason);
  }

  private haltReason(): Error | undefined {
    return this.reason ?? this.parent?.haltReason();
  }

  private root(): Stops {
    return this.parent?.root() ?? this;
  }
}

export function hasCode(error: unknown, ...codes: string[]): error is ReplicateAgentError {
  return ReplicateAgentError.isInstance(error) && codes.includes(error.code);
}

function controller(): AbortController {
  const made = new AbortController();
  setMaxListeners(0, made.signal);
  return made;
}
