import type { Fault as FaultOn } from "../server/faults.js";

/** `model` also covers versions and the description of a deployment. */
export type FaultRoute =
  "create" | "get" | "cancel" | "list" | "model" | "upload" | "stream" | "download" | "account" | "search";

export type Fault = FaultOn<FaultRoute>;
