// This folder runs in Temporal's sandbox. Of the engine it may import the scheduler, and types.

export { purse } from "./budget.js";
export { files } from "./files.js";
export { account } from "./rate-limit.js";
export { run } from "./run.js";
