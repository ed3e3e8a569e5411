// The pure rules that Temporal's workflows run in their sandbox. These files import no values and use no Node API.
export { admitCall } from "./calls/budget-rule.js";
export { admitStart, type StartWindow } from "./calls/start-window.js";
export { schedule, type Verdict } from "./execution/scheduler.js";
export type { Topology } from "./workflow/topology.js";
