import { STEP_KINDS } from "./execution/kinds/index.js";
import { defaultRuntime } from "./runtime/default-runtime.js";
import { bindBuilders } from "./workflow/kind.js";

bindBuilders({
  kinds: STEP_KINDS,
  run: (workflow, input, options) => defaultRuntime().run(workflow, input, options),
});

export * from "@replicate-agent/core";
export { lineAt } from "@replicate-agent/core/internal";
export {
  ExpressionError,
  ExpressionSyntaxError,
  SafeEvaluator,
  UnsafeExpressionError,
} from "@replicate-agent/dsl";
export { describeBelief } from "./calls/routing/choose.js";
export type { Belief } from "./calls/routing/record.js";
export { learntOf } from "./calls/routing/router.js";
export type { Cell } from "./journal/cell-details.js";
export { formatLabels } from "./journal/cells.js";
export { type CostGroup, type CostQuery, type CostReport, reportCosts } from "./journal/costs.js";
export { recordDelivery } from "./journal/deliveries.js";
export {
  type CallDetail,
  listRuns,
  type RunDetail,
  type RunSummary,
  type StepDetail,
  showRun,
} from "./journal/inspect.js";
export { type MemoryStoreOptions, memoryStore } from "./journal/memory-store.js";
export type { StepOutline } from "./journal/outline.js";
export { questionId } from "./journal/questions.js";
export type { JournalRecord } from "./journal/records.js";
export { withoutIndexes } from "./journal/step-path.js";
export {
  type CostTotal,
  type LaterRecords,
  type NewRun,
  type RecordsOptions,
  type RunHold,
  type RunQuery,
  type RunStore,
  runIsHeld,
  type StoredRun,
  unknownRun,
} from "./journal/store.js";
export { listTakes } from "./journal/takes.js";
export { type BatchRow, type BatchSummary, listBatches } from "./runtime/batch/list-batches.js";
export type {
  BatchEvent,
  BatchOptions,
  BatchProgress,
  BatchResult,
  Forecast,
  RowResult,
  RowStatus,
} from "./runtime/batch/types.js";
export { setDefaultRuntime } from "./runtime/default-runtime.js";
export { deliverRun, type RunDelivery } from "./runtime/delivery/deliver-run.js";
export { type ResultFile, resultFiles } from "./runtime/delivery/result-files.js";
export type { Executor } from "./runtime/executor.js";
export type { EventsOptions, RecoverOptions, StartedRun } from "./runtime/manager/types.js";
export type { ModelDetail, ModelSearch, ModelSearchOptions } from "./runtime/models.js";
export { type PruneOptions, pruneRuns } from "./runtime/prune.js";
export { createRuntime } from "./runtime/runtime.js";
export { SecretRequiredError } from "./runtime/stored-input.js";
export type { RedoForecast, RedoneStep, RedoOptions, UseOptions } from "./runtime/takes/types.js";
export type {
  AnswerOptions,
  CheckReport,
  Resolution,
  ResumeOptions,
  Runtime,
  RuntimeOptions,
} from "./runtime/types.js";
export { isSecretInput } from "./values/credential-names.js";
export { isIntact, removeStalePartials, sha256Of, writeWhole } from "./values/disk.js";
export { diskUsage } from "./values/disk-usage.js";
export { hashOf } from "./values/hash.js";
export { file } from "./values/local-file.js";
export { mainPartOf } from "./values/main-file.js";
export type { CostBasis } from "./values/money.js";
export { type Cost, formatUsd } from "./values/money.js";
export { readLenientText, readText } from "./values/read-text.js";
export { withoutHashes } from "./values/secrets.js";
export { textOf } from "./values/text.js";
export { CycleDetectedError } from "./workflow/acyclic.js";
export { type AgentNode, AgentWorkflow } from "./workflow/builders/agent-workflow.js";
export { type Group, parallel, type WorkflowStep, workflow } from "./workflow/builders/code-first.js";
export type { Workflow, WorkflowHeader } from "./workflow/builders/header.js";
export {
  type PipelineOptions,
  type PipelineStepDefinition,
  pipeline,
  pipelineStep,
} from "./workflow/builders/pipeline.js";
export type { RunArguments } from "./workflow/builders/types/run-arguments.js";
export { WorkflowBuilder } from "./workflow/builders/workflow-builder.js";
export type { CallOptions, StepDeclaration, StepLike, StepOptions } from "./workflow/declaration.js";
export type {
  Action,
  CallSpec,
  Condition,
  Edge,
  Graph,
  Step,
  StepCallback,
  Transform,
  WorkflowDefinition,
} from "./workflow/graph.js";
export { definitionsLoader } from "./workflow/loader.js";
export {
  defaultMcpServerRegistry,
  type McpServer,
  McpServerRegistry,
  type McpServerSettings,
  type RemoteTool,
} from "./workflow/mcp-servers.js";
export { toMermaid } from "./workflow/mermaid.js";
export type { ModelPrice, Prices } from "./workflow/prices.js";
export { defaultWorkflowRegistry, registerWorkflow, WorkflowRegistry } from "./workflow/registry.js";
export type { Answer, ApprovalRequest, Asker } from "./workflow/running/approval.js";
export type { Labels, RunEvent, SequencedEvent } from "./workflow/running/events.js";
export type {
  CallControls,
  Command,
  RunControls,
  RunLabels,
  RunOptions,
  RunSettings,
  StartOptions,
} from "./workflow/running/options.js";
export type { RunResult, RunResultOf, RunStatus, StepResult } from "./workflow/running/result.js";
export type { Take, TakeSummary } from "./workflow/running/take.js";
export { executionLevels } from "./workflow/topology.js";
export {
  type ConditionFunction,
  defaultTransformRegistry,
  registerCondition,
  registerTransform,
  type TransformFunction,
  TransformRegistry,
} from "./workflow/transforms.js";
export type { Definitions } from "./workflow/yaml/definitions.js";
export { type LoadOptions, loadWorkflowsFile } from "./workflow/yaml/load.js";
