export type { Host, Temporal, WorkerHost } from "./host.js";
export { runCli } from "./program/run-cli.js";
export { runWorker } from "./program/run-worker.js";
