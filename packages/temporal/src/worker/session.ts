import { messageOf, ReplicateAgentError } from "@replicate-agent/engine";
import { ApplicationFailure } from "@temporalio/activity";
import type { Server } from "../client/server.js";
import type { RunFolder } from "../folder/run-folder.js";
import type { LogEntry } from "../log-entries.js";
import { type Activities, FAILURES, type Task } from "../protocol.js";
import type { LogClient } from "../replica/log-client.js";
import type { ClusterWorker } from "../replica/open-replica.js";
import type { RunReplica } from "../replica/run-replica.js";
import type { Keepers } from "./keepers.js";
import { LogLink } from "./log-link.js";

export interface Tools {
  readonly server: Server;
  readonly engine: ClusterWorker;
  readonly keepers: Keepers;
}

/** One worker's part in one pass: the engine's mirror, and its link to the workflow. */
export class Session {
  /** How many nodes it is working on. */
  busy = 0;
  /** Once it is set, the mirror may know what the log does not, and new nodes need a new session. */
  isSpent = false;
  readonly link: LogLink;
  private readonly unlearnt: LogEntry[] = [];
  private opening: Promise<RunReplica> | undefined;
  private replica: RunReplica | undefined;

  constructor(
    private readonly tools: Tools,
    private readonly folder: RunFolder,
    start: number,
  ) {
    this.link = new LogLink(tools.server, folder, start, {
      learn: (entry) => (this.replica ? this.replica.shared.learn(entry) : void this.unlearnt.push(entry)),
      broke: () => this.leave(),
    });
  }

  async advance({ ticket, address }: Task): ReturnType<Activities["advance"]> {
    if (!this.opening && !(await this.folder.head())) {
      const message = `The workers refuse the run: it is not in ${this.folder.path("..")}. They and the submitter must share one folder.`;
      throw ApplicationFailure.nonRetryable(message, FAILURES.refused);
    }
    if (!(await this.link.begin(ticket))) throw leftForAnother();
    try {
      this.opening ??= this.open();
      const replica = await this.opening;
      const reply = await replica.advance(address);
      const { result, purse } = replica.shared;
      if (!result) return { reply };
      this.isSpent = true;
      const waiting = result.approvals?.map(({ step }) => step) ?? [];
      return { reply, ending: { status: result.status, waiting, purse: purse?.key } };
    } catch (error) {
      this.leave();
      const code = ReplicateAgentError.isInstance(error) ? error.code : undefined;
      throw code === "detached" ? leftForAnother() : ApplicationFailure.nonRetryable(messageOf(error), code);
    } finally {
      await this.link.end(ticket);
    }
  }

  /** Stops waiting for jobs, and leaves them running for the next worker. */
  leave(): void {
    this.isSpent = true;
    this.replica?.shared.run.cancellation.detach();
  }

  private async open(): Promise<RunReplica> {
    const { engine, keepers } = this.tools;
    const { id } = this.folder;
    const link: LogClient = {
      append: (entry) => this.link.append(entry),
      sync: () => this.link.sync(),
      catchUp: () => this.link.catchUp(),
      admitStart: (provider, holdMs) => keepers.admitStart(provider, holdMs),
      budget: (purse) => keepers.allowance(id, purse),
      settle: (purse, call, settlement) => keepers.settle(id, purse, call, settlement),
    };
    const replica = await engine.open(id, this.unlearnt.splice(0), link);
    for (const entry of this.unlearnt.splice(0)) replica.shared.learn(entry);
    this.replica = replica;
    if (this.isSpent) this.leave();
    return replica;
  }
}

/** Benign, so that it is not logged as a fault. */
export function leftForAnother(): ApplicationFailure {
  const message = "The node is left for another try.";
  return ApplicationFailure.create({ message, type: FAILURES.left, nonRetryable: true, category: "BENIGN" });
}
