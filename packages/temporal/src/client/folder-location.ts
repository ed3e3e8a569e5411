import { randomUUID } from "node:crypto";
import { WorkflowFailedError } from "@temporalio/client";
import { type FolderLocation, WORKFLOWS, workflowId } from "../protocol.js";
import type { Server } from "./server.js";

/** Asks the workers where they have the shared folder. Returns `undefined` if no worker answers in time. */
export async function findWorkersFolder(
  server: Server,
  timeoutMs: number,
): Promise<FolderLocation | undefined> {
  const { client, taskQueue } = server;
  try {
    const options = {
      workflowId: workflowId("files", randomUUID()),
      taskQueue,
      workflowExecutionTimeout: timeoutMs,
    };
    return await client.workflow.execute(WORKFLOWS.files, options);
  } catch (cause) {
    if (cause instanceof WorkflowFailedError) return undefined;
    throw server.failure(cause);
  }
}
