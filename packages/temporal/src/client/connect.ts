import type { Executor } from "@replicate-agent/engine";
import {
  createRuntime,
  type RunStore,
  type Runtime,
  type RuntimeOptions,
  StoreError,
} from "@replicate-agent/engine";
import { SharedFolder } from "../folder/shared-folder.js";
import { temporalExecutor } from "./executor.js";
import { findWorkersFolder } from "./folder-location.js";
import { PassClient } from "./pass-client.js";
import { Server, type TemporalOptions } from "./server.js";
import { TemporalStore } from "./store.js";

const REPLY_TIMEOUT_MS = 15_000;

export interface ConnectOptions extends TemporalOptions {
  /** The path on this machine of the folder that the workers share. By default, a worker is asked for its own path. */
  readonly files?: string | undefined;
}

export interface TemporalRuntimeOptions extends ConnectOptions, Omit<RuntimeOptions, "store" | "cluster"> {}

/** Returns the options that make `createRuntime` send its runs to workers. Closing the store closes the connection. */
export async function connectTemporal({
  files,
  ...options
}: ConnectOptions = {}): Promise<{ store: RunStore; cluster: Executor }> {
  const server = await Server.connect(options);
  try {
    const folder = await SharedFolder.open(files ?? (await workersFolder(server)), false);
    const passes = new PassClient(server, folder);
    return { store: new TemporalStore(server, folder, passes), cluster: temporalExecutor(passes) };
  } catch (error) {
    await server.close();
    throw error;
  }
}

/**
 * Creates a runtime that checks runs in this process and executes them on workers. Call `runtime.store.close()` when
 * you are done.
 */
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

async function workersFolder(server: Server): Promise<string> {
  const found = await findWorkersFolder(server, REPLY_TIMEOUT_MS);
  if (found) return found.dir;
  throw new StoreError(
    `No worker answered on the task queue "${server.taskQueue}". Start one with replicate-agent-worker. ` +
      "To go on without one, name the workers' folder, with --state-dir or files.",
    { code: "no_worker" },
  );
}
