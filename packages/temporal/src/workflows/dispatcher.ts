import type { ErrorInfo } from "@replicate-agent/engine";
import type { Verdict } from "@replicate-agent/engine/scheduler";
import {
  ActivityCancellationType,
  ActivityFailure,
  ApplicationFailure,
  CancellationScope,
  isCancellation,
  proxyActivities,
  sleep,
} from "@temporalio/workflow";
import { type Activities, type Ending, FAILURES, type RunStart } from "../protocol.js";
import type { Log } from "./log.js";
import type { Address, GraphShape, Workers } from "./schedule-remotely.js";
import { nodeId } from "./schedule-remotely.js";
import type { Tickets } from "./tickets.js";

/** A node that takes down this many workers will take down the next. */
const MOST_LOSSES = 5;
/** How long to look for a worker that accepts the run, before any has, and afterwards. */
const REFUSED_AT_FIRST_MS = 4000;
const REFUSED_LATER_MS = 120_000;

// The workflow tries again itself, since it must first know that no other worker has the node.
const activities = proxyActivities<Activities>({
  startToCloseTimeout: "30 days",
  heartbeatTimeout: "8s",
  retry: { maximumAttempts: 1 },
  cancellationType: ActivityCancellationType.TRY_CANCEL,
  allowEagerDispatch: false,
});

/** Gives the scheduler's nodes to activities, a bounded number at a time. */
export class Dispatcher implements Workers {
  readonly lanes: number;
  ending: Ending | undefined;
  /** Once it is set, nothing more is given out. */
  refusal: ErrorInfo | undefined;
  private readonly scopes = new Set<CancellationScope>();
  private readonly queue: (() => void)[] = [];
  private busy = 0;
  isCanceled = false;
  private hasTold = false;

  constructor(
    private readonly pass: RunStart,
    private readonly log: Log,
    private readonly tickets: Tickets,
    public wasAccepted: boolean,
  ) {
    this.lanes = pass.lanes;
  }

  async advance(address: Address): Promise<Verdict | GraphShape> {
    if (this.busy < this.lanes) this.busy += 1;
    else await new Promise<void>((resolve) => this.queue.push(resolve));
    try {
      return await this.persist(address);
    } finally {
      const next = this.queue.shift();
      if (next) next();
      else this.busy -= 1;
    }
  }

  async close(stage: string): Promise<void> {
    await this.tickets.vacate((node) => node.startsWith(`${stage}:`));
    this.log.add({ entries: [{ type: "pass.closed", stage }] });
  }

  /** Logs the cancellation, and makes every worker read it now. To cancel its activity does that, and leaves it its ticket. */
  cancel(): void {
    if (!this.isCanceled) this.log.add({ entries: [{ type: "pass.canceled" }] });
    this.isCanceled = true;
    for (const scope of this.scopes) scope.cancel();
  }

  private async persist(address: Address): Promise<Verdict | GraphShape> {
    const node = nodeId(address);
    let losses = 0;
    let refusedSince: number | undefined;
    for (;;) {
      if (!(await this.tickets.vacate((other) => other === node))) losses += 1;
      if (losses >= MOST_LOSSES)
        this.giveUp(
          "workers_lost",
          `${MOST_LOSSES} workers in a row failed, or stopped answering, on one step.`,
        );
      if (this.refusal) throw ApplicationFailure.nonRetryable(this.refusal.message);
      try {
        return await this.attempt(address, this.tickets.issue(node));
      } catch (error) {
        const cause = error instanceof ActivityFailure ? error.cause : error;
        if (isCancellation(error) || !(cause instanceof ApplicationFailure) || cause.type === FAILURES.left)
          continue;
        refusedSince ??= Date.now();
        const waited = Date.now() - refusedSince;
        const isPatient = this.wasAccepted && !this.isCanceled;
        if (isPatient && waited >= REFUSED_AT_FIRST_MS)
          this.tell(`Waiting for a worker that can go on. ${cause.message}`);
        if (waited >= (isPatient ? REFUSED_LATER_MS : REFUSED_AT_FIRST_MS))
          this.giveUp(cause.type === FAILURES.refused ? FAILURES.refused : "worker_failed", cause.message);
        else await sleep(Math.min(1 + waited / 10, 3000));
      }
    }
  }

  private async attempt(address: Address, ticket: number): Promise<Verdict | GraphShape> {
    const { run, start } = this.pass;
    const scope = new CancellationScope();
    this.scopes.add(scope);
    try {
      const { reply, ending } = await scope.run(() => activities.advance({ run, start, ticket, address }));
      this.wasAccepted = true;
      this.ending ??= ending;
      return reply;
    } finally {
      this.scopes.delete(scope);
    }
  }

  private tell(message: string): void {
    if (!this.hasTold)
      this.log.add({ entries: [{ type: "pass.event", event: { type: "notice", message } }] });
    this.hasTold = true;
  }

  private giveUp(code: string, message: string): void {
    this.refusal ??= { code, message, retryable: false };
  }
}
