// What this project's other packages need in order to run the engine's steps in other processes, or to serve its runs.
// It is not for programs that only use the engine, and it may change in any release.

export { isText, listOf } from "@replicate-agent/core/internal";
export { validAnswer } from "./calls/approvals.js";
export {
  type Budget,
  type BudgetSnapshot,
  both,
  estimateOf,
  overBudget,
  type Reservation,
  RUN_BUDGET,
} from "./calls/budget.js";
export { countingCalls, RUN_CALL_LIMIT, reservedAsCall, settledAsCall } from "./calls/call-limit.js";
export type { Coordinator } from "./calls/coordinator.js";
export type { RunScope, RuntimeScope } from "./calls/scopes.js";
export type { TraceParent, Tracer } from "./calls/tracer.js";
export { type Definition, definitionOfStep, digestOf } from "./compiler/digest.js";
export { type ExpressionScope, startScope } from "./compiler/expression-scope.js";
export type { Plan, PlannedGraph, ResolvedPlan } from "./compiler/plan.js";
export type { Registries } from "./compiler/planner.js";
export { resolvePlan } from "./compiler/resolve.js";
export type { Target } from "./compiler/target.js";
export { isNonSuccess, type StepOutcome } from "./execution/outcomes.js";
export { type GraphRun, type Position, rootPosition } from "./execution/position.js";
export { changesCost } from "./journal/call-history.js";
export { fileIndexOf, UPLOADED_BATCHES, UPLOADS } from "./journal/file-index.js";
export { findRuns, historyOf, isSelected } from "./journal/find-runs.js";
export { History } from "./journal/history.js";
export { withCosts } from "./journal/inspect.js";
export { Journal } from "./journal/journal.js";
export { costsOf } from "./journal/memory-store.js";
export { costsWithOpenCalls } from "./journal/open-calls.js";
export { requestIn } from "./journal/questions.js";
export type { ApprovalAnswered, ApprovalRequested, RunCreated } from "./journal/records.js";
export { byPath } from "./journal/step-path.js";
export { isBatch } from "./journal/store.js";
export { noticeGiver } from "./runtime/announcer.js";
export { isReplaced } from "./runtime/batch/inherit.js";
export { type KnownRow, readBatch } from "./runtime/batch/list-batches.js";
export { exportBatch } from "./runtime/batch/out/export.js";
export { readMarker } from "./runtime/batch/out/marker.js";
export { runBatch } from "./runtime/batch/run-batch.js";
export { cancelRun } from "./runtime/cancel.js";
export { draftLoneCall } from "./runtime/check-run.js";
export { Checkpoints } from "./runtime/checkpoints.js";
export { runToCompletion } from "./runtime/completion.js";
export { continueRun } from "./runtime/continue-run.js";
export { announceStart, type Pass } from "./runtime/executor.js";
export { forecastResume, forecastStart } from "./runtime/forecast-run.js";
export { emitterFor } from "./runtime/listeners.js";
export { managedStart, managerOf } from "./runtime/manager/background-runs.js";
export type { BatchExecution } from "./runtime/manager/batch-execution.js";
export type { Execution, StartRun } from "./runtime/manager/execution.js";
export type { RunManager } from "./runtime/manager/run-manager.js";
export { createRunScope } from "./runtime/open-run.js";
export { servicesFor } from "./runtime/services.js";
export { forecastRedo, redoRun } from "./runtime/takes/redo.js";
export { costOfRejection } from "./runtime/takes/rejection-cost.js";
export { UnansweredRedos } from "./runtime/takes/unanswered-redos.js";
export { planUse } from "./runtime/takes/use.js";
export { tracerUnder } from "./runtime/tracing/tracing.js";
export { onAbort, sleep } from "./values/abort.js";
export { decode } from "./values/codec.js";
export { toData } from "./values/data.js";
export { hasCode, isExpected } from "./values/errors.js";
export { foldName } from "./values/file-names.js";
export { typeOf } from "./values/file-type.js";
export { inputPaths } from "./values/input-paths.js";
export { Mask } from "./values/mask.js";
export { basisOf, type Settlement, spendOf, toNanos, totalCost, toUsd } from "./values/money.js";
export { RunFiles } from "./values/run-files.js";
export { Secrets } from "./values/secrets.js";
export type { RunEventBody } from "./workflow/running/events.js";
