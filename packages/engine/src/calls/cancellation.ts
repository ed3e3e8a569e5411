import { setMaxListeners } from "node:events";
import { ReplicateAgentError } from "@replicate-agent/core";
import { onAbort } from "../values/abort.js";
import { hasCode } from "../values/errors.js";

/**
 * The ways in which a run, or a part of one, stops. A part can halt alone, while the other ways apply to the whole
 * run. Each signal's reason is an error whose code says what happened.
 */
export class CancellationScope {
  private readonly halting = newController();
  private readonly interrupting: AbortController;
  private readonly detaching: AbortController;
  /** The parts are kept only where halts are shared, so that a halt from another process can find its part. */
  private parts: Map<string, CancellationScope> | undefined;
  private announce: ((names: readonly string[]) => void) | undefined;

  constructor(
    private readonly parent?: CancellationScope,
    readonly name: string = "",
  ) {
    this.interrupting = parent?.interrupting ?? newController();
    this.detaching = parent?.detaching ?? newController();
    if (parent) onAbort(parent.halted, () => this.halting.abort(parent.halted.reason));
  }

  /** Aborts when nothing new may start in this part. Jobs in flight go on, and their results are fetched. */
  get halted(): AbortSignal {
    return this.halting.signal;
  }

  /** Aborts when the run is canceled or detached, and is to stop waiting for its jobs. */
  get interrupted(): AbortSignal {
    return this.interrupting.signal;
  }

  /** Aborts when the run is to leave its jobs as they are, for a resume. */
  get detached(): AbortSignal {
    return this.detaching.signal;
  }

  /** Whether the run was drained or detached, whatever else has halted it. */
  get wasToldToStop(): boolean {
    return this.detached.aborted || hasCode(this.root().halted.reason, "drained");
  }

  /** Gives a part that halts with this one, and can also halt alone. No other part of this one may have its name. */
  child(name: string): CancellationScope {
    const { parts, announce } = this;
    const part = parts?.get(name) ?? new CancellationScope(this, name);
    if (announce && !part.announce) part.share((names) => announce([name, ...names]));
    parts?.set(name, part);
    return part;
  }

  /**
   * Shares halts between the processes of a run. `announce` is told of each halt here, and the other processes repeat
   * it with `haltAt`.
   */
  share(announce: (names: readonly string[]) => void): void {
    this.announce = announce;
    this.parts = new Map();
  }

  haltAt(names: readonly string[]): void {
    names.reduce((part: CancellationScope, name) => part.child(name), this).halting.abort(haltedError());
  }

  haltHere(): void {
    if (this.halted.aborted) return;
    this.halting.abort(haltedError());
    this.announce?.([]);
  }

  haltRun(): void {
    this.root().haltHere();
  }

  drain(): void {
    this.stopRun("drained", "The run was told to start nothing new. Its jobs in flight were collected.", []);
  }

  cancel(): void {
    this.stopRun("canceled", "The run was canceled.", [this.interrupting]);
  }

  detach(): void {
    this.stopRun("detached", "The run was told to stop.", [this.interrupting, this.detaching]);
  }

  private stopRun(code: string, message: string, others: readonly AbortController[]): void {
    const reason = new ReplicateAgentError(message, { code });
    for (const controller of [this.root().halting, ...others]) controller.abort(reason);
  }

  private root(): CancellationScope {
    return this.parent?.root() ?? this;
  }
}

/**
 * Lifts the limit on listeners, since every call in flight may listen to a run's signals and Node would warn of a leak.
 */
function newController(): AbortController {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  return controller;
}

function haltedError(): Error {
  return new ReplicateAgentError("The run stopped before this step could start.", { code: "halted" });
}
