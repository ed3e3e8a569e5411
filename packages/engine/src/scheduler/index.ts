export { admitCall } from "./budget-rule.js";
export { type Address, nodeId, type StageShape, scheduleRemotely, type Workers } from "./remote.js";
export type { Verdict } from "./schedule.js";
export { admitStart, type StartWindow } from "./start-window.js";
