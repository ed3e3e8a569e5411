export { fal } from "./fal/provider.js";
export type { FalOptions } from "./fal/settings.js";
export { offline } from "./offline/provider.js";
export { openaiCompatible } from "./openai-compatible/provider.js";
export type { OpenAICompatibleOptions } from "./openai-compatible/settings.js";
export { type ReplicateProvider, replicate } from "./replicate/provider.js";
export type { ReplicateOptions } from "./replicate/settings.js";

// The adapter for model objects that the user brings.

export type { AiSdkOptions } from "./ai-sdk/options.js";
export { aiSdk } from "./ai-sdk/provider.js";
