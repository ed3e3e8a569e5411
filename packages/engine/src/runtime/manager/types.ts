import type { ErrorInfo, Untyped } from "@replicate-agent/core";
import type { RunArguments } from "../../workflow/builders/types/run-arguments.js";
import type { WorkflowDefinition } from "../../workflow/graph.js";
import type { SequencedEvent } from "../../workflow/running/events.js";
import type { RunControls, StartOptions } from "../../workflow/running/options.js";
import type { RunResult, RunResultOf } from "../../workflow/running/result.js";

/** A run that goes on in the background. */
export interface StartedRun<Result = RunResult> {
  readonly id: string;
  /** Settles when the run next stops, as `run()` would. Nobody has to wait for it. */
  readonly result: Promise<Result>;
}

export interface EventsOptions {
  /** The `seq` of the last event that the listener already has. Default: 0. */
  readonly after?: number;
  /** Ends the listening. The run goes on. */
  readonly signal?: AbortSignal;
}

export interface RecoverOptions extends Pick<RunControls, "detach" | "drain" | "onEvent"> {
  /** The workflows that are not registered. */
  readonly workflows?: readonly WorkflowDefinition[];
  /** It is called for each run that was cut short and cannot be carried on, with the reason. */
  readonly onLeft?: (id: string, reason: ErrorInfo) => void;
}

/** The part of a runtime that is for services, whose runs outlive the requests that began them. */
export interface BackgroundRuns {
  /** Checks a run and journals it, and lets it go on in the background. A wrong definition or input throws. */
  start<Input = Untyped, Output = Untyped, const Given = Untyped>(
    workflow: WorkflowDefinition<Input, Output> | string,
    ...given: RunArguments<Input, Given, StartOptions>
  ): Promise<StartedRun<RunResultOf<Output>>>;
  /**
   * Gives a run's past events and then its new ones, whichever process has the run. It ends when the run has stopped.
   * For a started run whose process has died, it waits for the recovery.
   */
  events(id: string, options?: EventsOptions): AsyncIterableIterator<SequencedEvent>;
  /**
   * Carries on the runs that `start()` began and that a kill, `shutdown()` or `detach` stopped, and gives them. It takes
   * no run whose definitions have changed, and never buys an expired or doubtful job again.
   */
  recover(options?: RecoverOptions): Promise<StartedRun[]>;
  /**
   * Pauses this process's background runs for a later `recover()`, and starts no more. Jobs are left running. Tools,
   * handlers and calls without jobs finish first, since their results could not be fetched later.
   */
  shutdown(): Promise<void>;
}
