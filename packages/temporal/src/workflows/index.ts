// This folder runs in Temporal's sandbox. Of the engine it may import the scheduler, and types.

export { account } from "./account.js";
export { files } from "./files.js";
export { purse } from "./purse.js";
export { run } from "./run.js";
