import type { RuntimeScope } from "../calls/scopes.js";
import type { Tracer } from "../calls/tracer.js";
import type { ApprovalAnswered } from "../journal/records.js";
import type { RunStore } from "../journal/store.js";
import type { RunControls } from "../workflow/running/options.js";
import type { RunResult } from "../workflow/running/result.js";
import type { RowBudgets } from "./batch/spending.js";
import type { CheckedRun } from "./check-run.js";
import type { LiveEvents } from "./following/live-events.js";
import type { OpenRun } from "./open-run.js";
import type { InnerControls } from "./types.js";

/** One pass of a run that is open, has passed its check, and has journalled its start. */
export interface Pass extends OpenRun<CheckedRun> {
  readonly isResumed: boolean;
  /** A person's answer, if that is the reason for the resume. */
  readonly answer: ApprovalAnswered | undefined;
  readonly controls: InnerControls;
  readonly tracer: Tracer | undefined;
}

/** Decides where the steps of a run are carried out. `@replicate-agent/temporal` has one that gives them to workers. */
export interface Executor {
  /** Whether a run goes on after the process that began it has ended. */
  readonly isRemote: boolean;
  /** Takes a pass as far as it will go, and releases the run. It calls `announceStart` once the pass has begun. */
  execute(pass: Pass): Promise<RunResult>;
  /** Follows a run that the workers have. It gives nothing if they do not have it. */
  attach(runtime: RuntimeScope, id: string, controls: RunControls): Promise<RunResult | undefined>;
  /** Sends answers to the pass that is running, which may journal them up to the time `until`. It gives false if there is no such pass. */
  deliver(store: RunStore, id: string, answers: readonly ApprovalAnswered[], until: number): Promise<boolean>;
  /** Resolves when the run is no longer going on elsewhere. */
  ended(id: string): Promise<void>;
}

/** The runtime scope, with what only this layer uses. */
export interface Services extends RuntimeScope {
  readonly executor: Executor;
  readonly live: LiveEvents;
  readonly rowBudgets: RowBudgets;
}

export function announceStart({ run, checked: { plan, warnings }, input, isResumed }: Pass): void {
  run.emit?.({
    type: "run.started",
    workflow: plan.workflow.name,
    input: run.journal.secrets.hideInput(input),
    steps: plan.steps.map(({ id }) => id),
    offline: run.runtime.catalog.offline,
    resumed: isResumed,
  });
  for (const warning of warnings) run.notice(warning);
}
