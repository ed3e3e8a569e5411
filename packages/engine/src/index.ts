export * from "@replicate-agent/core";
export {
  ExpressionError,
  ExpressionSyntaxError,
  SafeEvaluator,
  UnsafeExpressionError,
} from "@replicate-agent/dsl";
export type {
  BatchEvent,
  BatchOptions,
  BatchProgress,
  BatchResult,
  Forecast,
  RowResult,
  RowStatus,
} from "./batch/types.js";
export { type AgentNode, AgentWorkflow } from "./builders/agent-workflow.js";
export { type Group, parallel, type WorkflowStep, workflow } from "./builders/code-first.js";
export type { Workflow, WorkflowHeader } from "./builders/header.js";
export {
  type PipelineOptions,
  type PipelineStepDefinition,
  pipeline,
  pipelineStep,
} from "./builders/pipeline.js";
export { WorkflowBuilder } from "./builders/workflow-builder.js";
export { type Cost, formatUsd } from "./calls/cost.js";
export { CycleDetectedError } from "./definition/acyclic.js";
export type { CallOptions, StepDeclaration, StepLike, StepOptions } from "./definition/declaration.js";
export { definitionsLoader } from "./definition/loader.js";
export { toMermaid } from "./definition/mermaid.js";
export { defaultWorkflowRegistry, registerWorkflow, WorkflowRegistry } from "./definition/registry.js";
export { executionLevels } from "./definition/topology.js";
export {
  type ConditionFunction,
  defaultTransformRegistry,
  registerCondition,
  registerTransform,
  type TransformFunction,
  TransformRegistry,
} from "./definition/transforms.js";
export type {
  Action,
  CallSpec,
  Condition,
  Edge,
  Graph,
  Step,
  StepCallback,
  StepResult,
  Transform,
  WorkflowDefinition,
} from "./definition/workflow.js";
export { recordDelivery } from "./journal/deliveries.js";
export { type MemoryStoreOptions, memoryStore } from "./journal/memory-store.js";
export type { JournalRecord, RunSettings, RunStatus, StepOutline } from "./journal/records.js";
export { withoutIndexes } from "./journal/step-path.js";
export {
  type CostTotal,
  type NewRun,
  type RunHold,
  type RunStore,
  runIsHeld,
  type StoredRun,
  unknownRun,
} from "./journal/store.js";
export { describeBelief } from "./router/choose.js";
export type { Belief } from "./router/record.js";
export { learntOf } from "./router/router.js";
export {
  type CallDetail,
  type CostReport,
  listRuns,
  type RunDetail,
  type RunSummary,
  reportCosts,
  type StepDetail,
  showRun,
} from "./runs/inspect.js";
export { type PruneOptions, pruneRuns } from "./runs/prune.js";
export { setDefaultRuntime } from "./runtime/default-runtime.js";
export { createRuntime } from "./runtime/runtime.js";
export { SecretRequiredError } from "./runtime/stored-input.js";
export type {
  AnswerOptions,
  CallControls,
  CheckReport,
  Command,
  Resolution,
  ResumeOptions,
  RunControls,
  RunEvent,
  RunOptions,
  RunResult,
  Runtime,
  RuntimeOptions,
} from "./runtime/types.js";
export { type Answer, type ApprovalRequest, type Asker, questionId } from "./steps/approvals.js";
export {
  defaultMcpServerRegistry,
  type McpServer,
  McpServerRegistry,
  type McpServerSettings,
  type RemoteTool,
} from "./tools/mcp-servers.js";
export { isSecretInput } from "./values/credential-names.js";
export { isIntact, removeStalePartials, sha256Of, writeWhole } from "./values/disk.js";
export { hashOf } from "./values/hash.js";
export { file } from "./values/local-file.js";
export { withoutHashes } from "./values/secrets.js";
export { textOf } from "./values/text.js";
export type { Definitions } from "./yaml/definitions.js";
export { type LoadOptions, loadWorkflowsFile, type ProviderFactory } from "./yaml/load.js";
export { lineAt, readLenientText, readText } from "./yaml/read-text.js";
