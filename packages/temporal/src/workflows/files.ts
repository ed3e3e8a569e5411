import { proxyActivities } from "@temporalio/workflow";
import type { Activities } from "../protocol.js";

/** Where the workers have the shared folder. */
export function files(): Promise<string> {
  return proxyActivities<Activities>({ startToCloseTimeout: "3s" }).whereFilesAre();
}
