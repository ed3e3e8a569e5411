import { randomUUID } from "node:crypto";
import {
  createRuntime,
  type RunStore,
  type Runtime,
  type RuntimeOptions,
  StoreError,
} from "@replicate-agent/engine";
import type { Cluster } from "@replicate-agent/engine/cluster";
import { WorkflowFailedError } from "@temporalio/client";
import { SharedFolder } from "../folder/shared-folder.js";
import { WORKFLOWS, workflowId } from "../protocol.js";
import { Passes } from "./passes.js";
import { Server, type TemporalOptions } from "./server.js";
import { TemporalStore } from "./store.js";

export interface ConnectOptions extends TemporalOptions {
  /** Where this machine has the folder that the workers share. Default: where they have it, which a worker is asked. */
  readonly files?: string | undefined;
}

export interface TemporalRuntimeOptions extends ConnectOptions, Omit<RuntimeOptions, "store" | "cluster"> {}

/** What `createRuntime` needs to have its runs made by workers. Closing the store closes the connection. */
export async function connectTemporal({
  files,
  ...options
}: ConnectOptions = {}): Promise<{ store: RunStore; cluster: Cluster }> {
  const server = await Server.connect(options);
  try {
    const folder = await SharedFolder.open(files ?? (await askWhereFilesAre(server)), false);
    const passes = new Passes(server, folder);
    return { store: new TemporalStore(server, folder, passes), cluster: passes };
  } catch (error) {
    await server.close();
    throw error;
  }
}

/** A runtime that checks runs here, and has workers make them. End with `runtime.store.close()`. */
export async function createTemporalRuntime({
  address,
  namespace,
  taskQueue,
  files,
  ...options
}: TemporalRuntimeOptions = {}): Promise<Runtime> {
  const connected = await connectTemporal({ address, namespace, taskQueue, files });
  try {
    return createRuntime({ ...options, ...connected });
  } catch (error) {
    await connected.store.close();
    throw error;
  }
}

async function askWhereFilesAre(server: Server): Promise<string> {
  const { client, taskQueue } = server;
  try {
    const options = {
      workflowId: workflowId("files", randomUUID()),
      taskQueue,
      workflowExecutionTimeout: "15s",
    } as const;
    return await client.workflow.execute(WORKFLOWS.files, options);
  } catch (cause) {
    if (!(cause instanceof WorkflowFailedError)) throw server.failure(cause);
    throw new StoreError(
      `No worker answered on the task queue "${taskQueue}". Start one with replicate-agent-worker.`,
      {
        code: "no_worker",
        cause,
      },
    );
  }
}
