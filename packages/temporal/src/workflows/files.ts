import { proxyActivities } from "@temporalio/workflow";
import type { Activities, Whereabouts } from "../protocol.js";

/** Where the workers have the shared folder. */
export function files(): Promise<Whereabouts> {
  return proxyActivities<Activities>({ startToCloseTimeout: "3s" }).whereFilesAre();
}
