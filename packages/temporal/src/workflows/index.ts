// This folder runs in Temporal's sandbox. From the engine it may import only the scheduler and types. The exported
// names are the workflow types that Temporal stores, and must not change.

export { purse } from "./budget.js";
export { files } from "./files.js";
export { account } from "./rate-limit.js";
export { run } from "./run.js";
