export { AgentBuilder } from "./agents/builder.js";
export { type AgentDefinition, type AgentOptions, agent, defineAgent } from "./agents/define.js";
export {
  type AgentMetadata,
  type Handler,
  type HandlerContext,
  type Origin,
  OUTPUT_TYPES,
  type OutputType,
  type PayloadBuilder,
  type Price,
  type Untyped,
} from "./agents/metadata.js";
export { AgentRegistry, defaultAgentRegistry } from "./agents/registry.js";
export { type Schema, type TypedSchema, toJsonSchema } from "./agents/schema.js";
export { hiddenCredentials, hideCredential, URL_PASSWORD, withoutCredentials } from "./credentials.js";
export {
  DefinitionError,
  DuplicateAgentError,
  type ErrorInfo,
  errorInfo,
  InputError,
  messageOf,
  ProviderError,
  type ProviderErrorCode,
  ReplicateAgentError,
  StoreError,
} from "./errors.js";
export {
  createFileValue,
  type FileDetails,
  type FileValue,
  fileDetails,
  isFile,
  type RemoteCopy,
} from "./file-value.js";
export { isPlainObject, type Json, type JsonSchema } from "./json.js";
export { NameRegistry } from "./name-registry.js";
export {
  assertName,
  isModelReference,
  MAX_NAME_LENGTH,
  modelName,
  moduleOf,
  parseModel,
  wireName,
} from "./names.js";
export { assertOptions, compact, MAX_SECONDS, type OptionRule, rules } from "./options.js";
export type { Chat, ChatReply, ChatTurn, ProviderData, ToolRequest, ToolSpec } from "./providers/chat.js";
export type { ProviderFactory } from "./providers/factory.js";
export {
  type Abortable,
  type CallRequest,
  type CandidateJob,
  type CollectContext,
  type DownloadContext,
  hasJobs,
  type JobHandle,
  type JobProvider,
  type JobResult,
  type JobSuccess,
  type LostStart,
  type ModelInfo,
  type ModelListing,
  type NewFile,
  type Provider,
  type RecoverContext,
  type RunProvider,
  type RunRequest,
  type SaveFile,
  type Usage,
  type WaitContext,
} from "./providers/provider.js";
export type { Quote } from "./providers/quote.js";
export { defineProvider, registeredProviders, registerProvider } from "./providers/registry.js";
export { shared } from "./shared.js";
export { didYouMean } from "./suggest.js";
export { type Access, assertAccess, type Sandbox } from "./tools/access.js";
export {
  defaultToolRegistry,
  defineTool,
  type ToolContext,
  type ToolDeclarations,
  type ToolDefinition,
  type ToolFunction,
  type ToolMetadata,
  ToolRegistry,
  tool,
} from "./tools/tool.js";
export { filesIn, findLeaves, isRecord, mapLeaves, replaceLeaves, setOwn } from "./walk.js";
