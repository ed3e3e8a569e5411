export type { Host } from "./host.js";
export { runCli } from "./program/run-cli.js";
