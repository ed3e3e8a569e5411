export { offline } from "./offline/provider.js";
export { openaiCompatible } from "./openai-compatible/provider.js";
export type { OpenAICompatibleOptions } from "./openai-compatible/settings.js";
export { type ReplicateProvider, replicate } from "./replicate/provider.js";
export type { ReplicateOptions } from "./replicate/settings.js";
