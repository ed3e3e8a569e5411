import { proxyActivities } from "@temporalio/workflow";
import type { Activities, FolderLocation } from "../protocol.js";

/** Where the workers have the shared folder. */
export function files(): Promise<FolderLocation> {
  return proxyActivities<Activities>({ startToCloseTimeout: "3s" }).whereFilesAre();
}
