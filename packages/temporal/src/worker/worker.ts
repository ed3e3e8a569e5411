import { fileURLToPath } from "node:url";
import { assertOptions, InputError, rules } from "@replicate-agent/engine";
import {
  bundleWorkflowCode,
  DefaultLogger,
  NativeConnection,
  Worker,
  type WorkflowBundle,
} from "@temporalio/worker";
import { findWorkersFolder } from "../client/folder-location.js";
import { PassClient } from "../client/pass-client.js";
import { Server, type TemporalOptions } from "../client/server.js";
import { TemporalStore } from "../client/store.js";
import { SharedFolder } from "../folder/shared-folder.js";
import type { ClusterWorkerOptions } from "../replica/open-replica.js";
import { ClusterWorker } from "../replica/open-replica.js";
import { createActivities } from "./activities.js";
import { EntityClient } from "./entity-client.js";

export interface WorkerOptions extends TemporalOptions, Omit<ClusterWorkerOptions, "store"> {
  /** The folder that all workers and submitters share. It is created if it does not exist. */
  readonly files: string;
  /**
   * How many seconds running steps get to finish when the worker stops. After that their jobs keep running, and
   * another worker reattaches to them. Default 20.
   */
  readonly drain?: number | undefined;
}

export interface RunningWorker {
  readonly taskQueue: string;
  /** Settles when the worker has stopped. */
  readonly done: Promise<void>;
  stop(): Promise<void>;
}

/**
 * A step that waits for a person or for other steps uses no call slot, so a worker accepts more steps than it has
 * slots.
 */
const STEPS_PER_CALL_SLOT = 4;

const REPLY_TIMEOUT_MS = 3000;
/** The value of `TASK_QUEUE_TYPE_WORKFLOW` in Temporal's API. */
const WORKFLOW_TASKS = 1;

let bundle: Promise<WorkflowBundle> | undefined;

/**
 * Starts a worker, which runs steps for any submitter whose definitions match those that this process has registered.
 */
export async function startWorker({
  address,
  namespace,
  taskQueue,
  files,
  drain = 20,
  ...options
}: WorkerOptions): Promise<RunningWorker> {
  assertOptions("startWorker", { files, drain }, { files: rules.text, drain: rules.delay });
  if (!files)
    throw new InputError("A worker needs files, the folder that all workers share.", {
      code: "invalid_option",
    });
  const server = await Server.connect({ address, namespace, taskQueue });
  let connection: NativeConnection | undefined;
  const close = async (): Promise<void> => {
    await server.close();
    await connection?.close();
  };
  try {
    const folder = await SharedFolder.open(files, true);
    await assertSameFolder(server, folder);
    const engine = new ClusterWorker({
      ...options,
      store: new TemporalStore(server, folder, new PassClient(server, folder)),
    });
    bundle ??= bundleWorkflowCode({
      workflowsPath: fileURLToPath(new URL("workflows.js", import.meta.url)),
      logger: new DefaultLogger("ERROR"),
    });
    connection = await NativeConnection.connect(server.connectionOptions);
    const queue = { connection, namespace: server.client.options.namespace, taskQueue: server.taskQueue };
    // Workflows and activities have separate Temporal workers, because steps that finish during a shutdown still need
    // the workflows to log their records.
    const workflows = await Worker.create({
      ...queue,
      workflowBundle: await bundle,
      stickyQueueScheduleToStartTimeout: "2s",
    });
    const steps = await Worker.create({
      ...queue,
      activities: createActivities({ server, engine, entities: new EntityClient(server) }, folder),
      maxConcurrentActivityTaskExecutions: Math.max(100, STEPS_PER_CALL_SLOT * (options.concurrency ?? 0)),
      maxHeartbeatThrottleInterval: "1s",
      shutdownGraceTime: Math.max(1, drain * 1000),
    });
    const shutDown = (worker: Worker): void => {
      if (worker.getState() === "RUNNING") worker.shutdown();
    };
    const runs = [
      steps.run().finally(() => shutDown(workflows)),
      workflows.run().finally(() => shutDown(steps)),
    ];
    const done = Promise.allSettled(runs)
      .then(close)
      .then(async () => {
        await Promise.all(runs);
      });
    return {
      taskQueue: server.taskQueue,
      done,
      stop() {
        shutDown(steps);
        return done;
      },
    };
  } catch (error) {
    await close();
    throw error;
  }
}

/**
 * Refuses a folder that is not the other workers' folder. With two folders on one task queue, a submitter would find
 * its runs only some of the time.
 */
async function assertSameFolder(server: Server, folder: SharedFolder): Promise<void> {
  const { client, taskQueue: name } = server;
  const request = { namespace: client.options.namespace, taskQueue: { name }, taskQueueType: WORKFLOW_TASKS };
  const { pollers } = await server.request(
    ({ workflowService }) => workflowService.describeTaskQueue(request),
    REPLY_TIMEOUT_MS,
  );
  const theirs = pollers.length > 0 ? await findWorkersFolder(server, REPLY_TIMEOUT_MS) : undefined;
  if (!theirs || theirs.id === folder.id) return;
  throw new InputError(
    `${folder.dir} is not the folder that the other workers on "${name}" share, which they have at ${theirs.dir}.`,
    {
      code: "wrong_folder",
    },
  );
}
