// The pure rules that Temporal's workflows run in their sandbox. These files import no values and use no Node API.

export { admitStart, type StartWindow } from "./calls/start-window.js";
export { schedule, type Verdict } from "./execution/scheduler.js";
export { admitCall, failureClassOf } from "./values/budget-rule.js";
export type { Topology } from "./workflow/topology.js";
