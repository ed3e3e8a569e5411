// The other packages of replicate-agent share these functions, which are not a public interface. They have an entry point
// of their own because the engine re-exports everything in the main one.

export { PRICE_OPTIONS } from "../agents/define.js";
export { SERVICES_WITH_KEYS } from "../credentials.js";
export { shared } from "../shared.js";
export type { IsAnyText, MayFit, ObjectsIn, RequiredKey, Some, UnfitKey } from "../types/may-fit.js";
export type { Stored } from "../types/stored.js";
export type { Infer, SchemaInput, Typed } from "../types/typed.js";
export { OUTPUT_COUNTS } from "./output-counts.js";
export { readBytes } from "./read-bytes.js";
export { badRows, isBlank, plainName } from "./rows.js";
export { excerpt, isText, lineAt, listOf, megabytes } from "./text.js";
