import { messageOf, ReplicateAgentError } from "@replicate-agent/engine";
import { ApplicationFailure } from "@temporalio/activity";
import type { Server } from "../client/server.js";
import type { RunFolder } from "../folder/run-folder.js";
import type { LogEntry } from "../log-entries.js";
import { type Activities, FAILURES, type NodeTask } from "../protocol.js";
import type { LogClient } from "../replica/log-client.js";
import type { ClusterWorker } from "../replica/open-replica.js";
import type { RunReplica } from "../replica/run-replica.js";
import type { EntityClient } from "./entity-client.js";
import { LogConnection } from "./log-connection.js";

export interface WorkerServices {
  readonly server: Server;
  readonly engine: ClusterWorker;
  readonly entities: EntityClient;
}

/**
 * One worker's part in one pass: a `RunReplica`, and the connection through which the replica reaches the run's log.
 */
export class PassParticipant {
  /** How many nodes the participant is working on. */
  activeNodes = 0;
  /**
   * Whether new nodes need a new participant, because the pass has ended or the replica may hold state that the log
   * lacks.
   */
  isRetired = false;
  readonly log: LogConnection;
  /** The entries that were read before the replica was open. */
  private readonly pendingEntries: LogEntry[] = [];
  private opening: Promise<RunReplica> | undefined;
  private replica: RunReplica | undefined;

  constructor(
    private readonly services: WorkerServices,
    private readonly folder: RunFolder,
    start: number,
  ) {
    this.log = new LogConnection(services.server, folder, start, {
      onEntry: (entry) => {
        if (this.replica) this.replica.shared.receive(entry);
        else this.pendingEntries.push(entry);
      },
      onFailure: () => this.detach(),
    });
  }

  async advance({ ticket: token, address }: NodeTask): ReturnType<Activities["advance"]> {
    if (!this.opening && !(await this.folder.head())) {
      const message = `The workers refuse the run: it is not in ${this.folder.path("..")}. They and the submitter must share one folder.`;
      throw ApplicationFailure.nonRetryable(message, FAILURES.refused);
    }
    if (!(await this.log.acquire(token))) throw nodeReleasedFailure();
    try {
      this.opening ??= this.open();
      const replica = await this.opening;
      const reply = await replica.advance(address);
      const { result, budgetSpec, callLimitSpec } = replica.shared;
      if (!result) return { reply };
      this.isRetired = true;
      const waiting = result.approvals?.map(({ step }) => step) ?? [];
      return {
        reply,
        ending: { status: result.status, waiting, purse: budgetSpec?.key, callLimit: callLimitSpec?.key },
      };
    } catch (error) {
      this.detach();
      const code = ReplicateAgentError.isInstance(error) ? error.code : undefined;
      throw code === "detached"
        ? nodeReleasedFailure()
        : ApplicationFailure.nonRetryable(messageOf(error), code);
    } finally {
      await this.log.release(token);
    }
  }

  /** Stops waiting for jobs, and leaves them running for the next worker. */
  detach(): void {
    this.isRetired = true;
    this.replica?.shared.run.cancellation.detach();
  }

  private async open(): Promise<RunReplica> {
    const { engine, entities } = this.services;
    const { id } = this.folder;
    const client: LogClient = {
      append: (entry) => this.log.append(entry),
      sync: () => this.log.sync(),
      catchUp: () => this.log.catchUp(),
      admitStart: (provider, holdMs) => entities.admitStart(provider, holdMs),
      budget: (spec) => entities.budget(id, spec),
      settle: (spec, call, settlement) => entities.settle(id, spec, call, settlement),
    };
    const replica = await engine.open(id, this.pendingEntries.splice(0), client);
    for (const entry of this.pendingEntries.splice(0)) replica.shared.receive(entry);
    this.replica = replica;
    if (this.isRetired) this.detach();
    return replica;
  }
}

/**
 * Creates the failure that hands a node back to the workflow. It is marked as benign so that Temporal does not log it
 * as a fault.
 */
export function nodeReleasedFailure(): ApplicationFailure {
  const message = "The node is left for another try.";
  return ApplicationFailure.create({ message, type: FAILURES.left, nonRetryable: true, category: "BENIGN" });
}
