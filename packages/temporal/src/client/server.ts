import { setMaxListeners } from "node:events";
import { setTimeout } from "node:timers/promises";
import { assertOptions, messageOf, type OptionRule, rules, StoreError } from "@replicate-agent/engine";
import { onAbort } from "@replicate-agent/engine/internal";
import {
  Client,
  Connection,
  isGrpcServiceError,
  WithStartWorkflowOperation,
  WorkflowNotFoundError,
} from "@temporalio/client";
import { loadClientConnectConfig } from "@temporalio/envconfig";
import { type WORKFLOWS, workflowId } from "../protocol.js";

export interface TemporalOptions {
  /** `host:port`. Default: `TEMPORAL_ADDRESS`, else `localhost:7233`. */
  readonly address?: string | undefined;
  /** Default: `TEMPORAL_NAMESPACE`, else `default`. */
  readonly namespace?: string | undefined;
  /** Default: `TEMPORAL_TASK_QUEUE`, else `replicate-agent`. */
  readonly taskQueue?: string | undefined;
}

const RULES: Record<keyof TemporalOptions, OptionRule> = {
  address: rules.text,
  namespace: rules.text,
  taskQueue: rules.text,
};

/** How long a request is retried without an answer. A provider is given the same time. */
export const RETRY_TIMEOUT_MS: number = 10 * 60_000;
const REQUEST_TIMEOUT_MS = 15_000;
/** gRPC's codes for a request that is invalid or not allowed, which no retry can fix. */
const PERMANENT_GRPC_CODES = [3, 7, 12, 16];

type ConnectionOptions = ReturnType<typeof loadClientConnectConfig>["connectionOptions"];

/** A connection to Temporal that retries its requests, so that they survive a restart of the server. */
export class Server {
  private isClosed = false;

  private constructor(
    readonly client: Client,
    readonly taskQueue: string,
    /** TLS and the API key come from Temporal's own variables and configuration file. */
    readonly connectionOptions: ConnectionOptions,
  ) {}

  static async connect(options: TemporalOptions): Promise<Server> {
    assertOptions("Temporal", options, RULES);
    const config = loadClientConnectConfig();
    const address = options.address ?? config.connectionOptions.address ?? "localhost:7233";
    const namespace = options.namespace ?? config.namespace ?? "default";
    const taskQueue = options.taskQueue ?? (process.env.TEMPORAL_TASK_QUEUE || "replicate-agent");
    const connectionOptions = { ...config.connectionOptions, address };
    try {
      const channelArgs = { "grpc.max_reconnect_backoff_ms": 1000 };
      const connection = await Connection.connect({
        ...connectionOptions,
        channelArgs,
        connectTimeout: "5s",
      });
      return new Server(new Client({ connection, namespace }), taskQueue, connectionOptions);
    } catch (cause) {
      throw unreachable(`Cannot reach Temporal at ${address}`, cause);
    }
  }

  /**
   * Retries a request until it is answered or `timeoutMs` has passed, so the request must be safe to repeat. A
   * `WorkflowNotFoundError` counts as an answer, and is thrown at once.
   */
  async request<T>(
    operation: (client: Client) => Promise<T>,
    timeoutMs: number = RETRY_TIMEOUT_MS,
    signal?: AbortSignal,
  ): Promise<T> {
    const { client } = this;
    const deadline = Date.now() + timeoutMs;
    for (let pause = 20; ; pause = Math.min(2 * pause, 1000)) {
      try {
        const send = (): Promise<T> =>
          client.withDeadline(Date.now() + Math.min(REQUEST_TIMEOUT_MS, timeoutMs), () => operation(client));
        return await this.unlessAborted(signal, send);
      } catch (error) {
        if (error instanceof WorkflowNotFoundError) throw error;
        if (this.isClosed || signal?.aborted || Date.now() >= deadline || isPermanent(error))
          throw this.failure(error);
        await setTimeout(pause);
      }
    }
  }

  /** Sends an update to an entity workflow, and starts that workflow if it is not running. */
  updateEntity<T>(kind: keyof typeof WORKFLOWS, key: string, update: string, argument: unknown): Promise<T> {
    const options = {
      workflowId: workflowId(kind, key),
      taskQueue: this.taskQueue,
      workflowIdConflictPolicy: "USE_EXISTING",
    } as const;
    return this.request(({ workflow }) =>
      workflow.executeUpdateWithStart<() => Promise<void>, T, [unknown]>(update, {
        args: [argument],
        startWorkflowOperation: new WithStartWorkflowOperation(kind, options),
      }),
    );
  }

  /**
   * Makes a request that `signal` can abort. The SDK never removes its listener from a signal, so each request gets a
   * signal of its own.
   */
  async unlessAborted<T>(signal: AbortSignal | undefined, operation: () => Promise<T>): Promise<T> {
    if (!signal) return operation();
    signal.throwIfAborted();
    const own = new AbortController();
    // Waiting for a result is a series of long polls, and each poll adds a listener.
    setMaxListeners(0, own.signal);
    const stopWatching = onAbort(signal, () => own.abort());
    return this.client.withAbortSignal(own.signal, operation).finally(stopWatching);
  }

  failure(cause: unknown): StoreError {
    return unreachable(`A request to Temporal at ${this.connectionOptions.address} failed`, cause);
  }

  async close(): Promise<void> {
    if (this.isClosed) return;
    this.isClosed = true;
    await this.client.connection.close();
  }
}

/** Returns the result of `operation`, or `undefined` if its workflow does not exist. */
export function ifFound<T>(operation: Promise<T>): Promise<T | undefined> {
  return operation.catch((error) => {
    if (error instanceof WorkflowNotFoundError) return undefined;
    throw error;
  });
}

function isPermanent(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return (
    error.name === "NamespaceNotFoundError" ||
    (isGrpcServiceError(error) && PERMANENT_GRPC_CODES.includes(error.code)) ||
    isPermanent(error.cause)
  );
}

function unreachable(what: string, cause: unknown): StoreError {
  const reason = messageOf(cause instanceof Error && cause.cause ? cause.cause : cause);
  return new StoreError(`${what}: ${reason}`, { code: "unreachable", retryable: true, cause });
}
