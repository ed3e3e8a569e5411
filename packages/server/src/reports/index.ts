// This entry point loads no web framework, so a command that only writes a report stays quick.
export { batchReport } from "./batch-report.js";
export { isReport } from "./page.js";
export { runReport } from "./run-report.js";
