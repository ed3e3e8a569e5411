import { proxyActivities } from "@temporalio/workflow";
import type { Activities, FolderLocation } from "../protocol.js";

/** The workflow that asks a worker where it has the shared folder. */
export function files(): Promise<FolderLocation> {
  return proxyActivities<Activities>({ startToCloseTimeout: "3s" }).whereFilesAre();
}
