export { offline } from "./offline/provider.js";
export { type ReplicateProvider, replicate } from "./replicate/provider.js";
export type { ReplicateOptions } from "./replicate/settings.js";
