import type { NonSuccess } from "../calls/outcome.js";
import type { CompiledKind } from "../compiler/kind.js";
import type { PlannedAction } from "../compiler/plan.js";
import type { Target } from "../compiler/target.js";
import type { KindName } from "../workflow/declaration.js";
import type { DefinedOptions, KindSyntax } from "../workflow/kind.js";
import type { Success } from "./outcomes.js";
import type { Position } from "./position.js";
import type { StepExecution } from "./step-execution.js";

/** One attempt at an action. */
export interface Attempt {
  readonly position: Position;
  readonly execution: StepExecution;
  /** It counts from 0. */
  readonly number: number;
  /** The targets that earlier attempts of this step have failed with. */
  readonly failed: readonly Target[];
}

export interface AttemptResult {
  readonly outcome: Success | NonSuccess;
  /** The agent, tool or group that was tried. */
  readonly target: Target;
  /** The fault is in the workflow and not in the agent, so no retry or fallback follows. */
  readonly final?: boolean;
}

/** The part of a kind of step that runs it. */
export interface RunnableKind<Parameters extends object = object> {
  run(action: PlannedAction<Parameters>, attempt: Attempt): Promise<AttemptResult>;
}

/** All that makes a kind of step: its schema, and how it is drawn, planned, checked, forecast and run. */
export interface StepKind<Kind extends KindName, Parameters extends object = object>
  extends KindSyntax<DefinedOptions<Kind>>,
    CompiledKind<DefinedOptions<Kind>, Parameters>,
    RunnableKind<Parameters> {}

export function runAction(action: PlannedAction, attempt: Attempt): Promise<AttemptResult> {
  // A plan types its kinds only as far as the compiler knows them, but they all come from the table of `StepKind`s.
  return (action.kind as CompiledKind & RunnableKind).run(action, attempt);
}
