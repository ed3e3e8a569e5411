// The other packages of replicate-agent share these functions, which are not a public interface. They have an entry point
// of their own because the engine re-exports everything in the main one.
export { readBytes } from "./read-bytes.js";
export { badRows, isBlank, plainName } from "./rows.js";
export { excerpt, isText, lineAt, listOf, megabytes } from "./text.js";
