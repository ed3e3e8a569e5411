export { admitCall } from "./calls/budget-rule.js";
export { admitStart, type StartWindow } from "./calls/start-window.js";
export { type Address, nodeId, type StageShape, scheduleRemotely, type Workers } from "./cluster/remote.js";
export type { Verdict } from "./execution/scheduler.js";
