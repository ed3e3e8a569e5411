import { setMaxListeners } from "node:events";
import { ReplicateAgentError } from "@replicate-agent/core";

/** One way of stopping. Its signal is made only when something waits on it, since most never do. */
class Trigger {
  reason: Error | undefined;
  private controller: AbortController | undefined;
  private actions: Set<(reason: Error) => void> | undefined;

  get signal(): AbortSignal {
    if (!this.controller) {
      this.controller = new AbortController();
      setMaxListeners(0, this.controller.signal);
      if (this.reason) this.controller.abort(this.reason);
    }
    return this.controller.signal;
  }

  /** Returns what stops the watching. */
  watch(action: (reason: Error) => void): () => void {
    this.actions ??= new Set();
    if (this.reason) action(this.reason);
    else this.actions.add(action);
    return () => void this.actions?.delete(action);
  }

  pull(reason: Error): void {
    if (this.reason) return;
    this.reason = reason;
    this.controller?.abort(reason);
    for (const action of this.actions ?? []) action(reason);
  }
}

/** The ways in which a run, or a part of one, stops. Each signal's reason is an error whose code says which it was. */
export class Stops {
  private readonly halt = new Trigger();
  private readonly interrupt: Trigger;
  private readonly leave: Trigger;
  private followsParent = false;
  /** Kept only where halts are shared, so that one from elsewhere can find its part. */
  private parts: Map<string, Stops> | undefined;
  private announce: ((names: readonly string[]) => void) | undefined;

  constructor(
    private readonly parent?: Stops,
    readonly name: string = "",
  ) {
    this.interrupt = parent?.interrupt ?? new Trigger();
    this.leave = parent?.leave ?? new Trigger();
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
    this.followParent();
    return this.halt.signal;
  }

  get isHalted(): boolean {
    return this.halt.reason !== undefined || this.parent?.isHalted === true;
  }

  get isDetached(): boolean {
    return this.leave.reason !== undefined;
  }

  throwIfInterrupted(): void {
    if (this.interrupt.reason) throw this.interrupt.reason;
  }

  /** Returns what stops the watching. */
  onInterrupt(action: (reason: Error) => void): () => void {
    return this.interrupt.watch(action);
  }

  /** A part that halts with this one, and can also halt alone. No other part of this one may have its name. */
  scoped(name: string): Stops {
    const { parts, announce } = this;
    const part = parts?.get(name) ?? new Stops(this, name);
    if (announce && !part.announce) part.share((names) => announce([name, ...names]));
    parts?.set(name, part);
    return part;
  }

  /** For a run that several processes work on: `announce` hears of each halt, and `haltAt` repeats it in the others. */
  share(announce: (names: readonly string[]) => void): void {
    this.announce = announce;
    this.parts = new Map();
  }

  haltAt(names: readonly string[]): void {
    names.reduce((part: Stops, name) => part.scoped(name), this).halt.pull(halted());
  }

  haltHere(): void {
    if (this.isHalted) return;
    this.halt.pull(halted());
    this.announce?.([]);
  }

  haltRun(): void {
    this.root().haltHere();
  }

  drain(): void {
    const message = "The run was told to start nothing new. Its jobs in flight were collected.";
    this.stopRun(new ReplicateAgentError(message, { code: "drained" }), []);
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

  private stopRun(reason: Error, triggers: readonly Trigger[]): void {
    for (const trigger of [this.root().halt, ...triggers]) trigger.pull(reason);
  }

  private followParent(): void {
    if (this.followsParent || !this.parent) return;
    this.followsParent = true;
    this.parent.followParent();
    this.parent.halt.watch((reason) => this.halt.pull(reason));
  }

  private root(): Stops {
    return this.parent?.root() ?? this;
  }
}

export function hasCode(error: unknown, ...codes: string[]): error is ReplicateAgentError {
  return ReplicateAgentError.isInstance(error) && codes.includes(error.code);
}

function halted(): Error {
  return new ReplicateAgentError("The run stopped before this step could start.", { code: "halted" });
}
