import type { Model } from "../compiler/catalog.js";
import type { Target } from "../compiler/target.js";
import { inTurn } from "../values/abort.js";
import { ModelCall } from "./model-call.js";
import type { CallOutcome, NonSuccess } from "./outcome.js";
import { outcomeOfError } from "./outcome.js";
import type { CallPosition } from "./scopes.js";
import { ToolCall } from "./tool-call.js";
import { usableInput } from "./usable-files.js";

/** One attempt at a model or a tool. `step`, `key` and `attempt` find it again after a resume. */
export interface Call {
  readonly position: CallPosition;
  readonly step: string;
  readonly key: string;
  readonly attempt: number;
  readonly target: Target;
}

/** What differs between calling a model and calling a tool. */
export interface Callee {
  /** Waits for a call that the journal already has for this attempt, and gives its outcome if there is one. */
  resume(): Promise<CallOutcome | undefined>;
  /**
   * Does what must come before the call takes a slot. It gives an outcome if nothing has to be sent after all.
   *
   * @param original The same input, with the files that the user named in place of their copies in the store.
   */
  prepare(input: unknown, original: unknown): Promise<CallOutcome | undefined>;
  send(): Promise<CallOutcome>;
  /** Whether a job of this attempt may be running. */
  readonly hasOpenJob: boolean;
}

/** The one path to any model or tool. Neither method rejects: whatever goes wrong is an outcome. */
export class CallPath {
  private readonly callee: Callee;

  constructor(private readonly call: Call) {
    const { tool, model } = call.target;
    this.callee = tool ? new ToolCall(call, tool) : new ModelCall(call, model as Model);
  }

  /**
   * Resumes the call that an earlier pass made for this attempt, if there is one. It needs no input, so no user code
   * runs.
   */
  resume(): Promise<CallOutcome | undefined> {
    return this.callee.resume().catch((error) => this.outcomeOf(error));
  }

  /** Makes the call, unless an earlier answer can be reused. */
  async make(input: unknown): Promise<CallOutcome> {
    const { callee } = this;
    const { run } = this.call.position;
    try {
      const reused = await callee.prepare(await usableInput(run, input), input);
      return reused ?? (await this.sendInTurn());
    } catch (error) {
      return this.outcomeOf(error);
    }
  }

  private sendInTurn(): Promise<CallOutcome> {
    const { step, position } = this.call;
    const { emit, runtime } = position.run;
    const mustWait = runtime.slots.pending >= runtime.slots.concurrency;
    if (mustWait) emit?.({ type: "state", step, state: "waiting" });
    return inTurn(runtime.slots, position.cancellation.halted, () => {
      if (mustWait) emit?.({ type: "state", step, state: "running" });
      return this.callee.send();
    });
  }

  private outcomeOf(error: unknown): NonSuccess {
    return outcomeOfError(error, this.callee.hasOpenJob);
  }
}
