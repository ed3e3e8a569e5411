// What a package needs to run the engine on a cluster. It is not for programs that only use one.

export {
  type Allowance,
  estimateOf,
  overBudget,
  type Purse,
  type Reservation,
  type Settlement,
} from "../calls/budget.js";
export { costsOf } from "../journal/memory-store.js";
export { onAbort, sleep } from "../values/abort.js";
export type { Cluster, ClusterAnswer, Link, Opening } from "./cluster.js";
export { isJournalRecord, type LogEntry, type Pass } from "./entries.js";
export type { Mirror } from "./mirror.js";
export { ClusterWorker, type ClusterWorkerOptions } from "./worker.js";
