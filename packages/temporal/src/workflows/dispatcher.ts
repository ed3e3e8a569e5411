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
import { type Activities, FAILURES, type PassEnding, type RunStart } from "../protocol.js";
import type { FencingTokens } from "./fencing-tokens.js";
import type { Address, GraphShape, Workers } from "./schedule-remotely.js";
import { nodeId } from "./schedule-remotely.js";
import { Stopwatch } from "./stopwatch.js";
import type { UnarchivedLog } from "./unarchived-log.js";

/** After a node has lost this many workers, it is assumed to crash any worker, and the run is given up. */
const MAX_WORKER_LOSSES = 5;
/** How long to look for a worker that accepts the run, if no worker has accepted it yet or the run is canceled. */
const SHORT_REFUSAL_TIMEOUT_MS = 4000;
/** How long to look for a worker that accepts the run, once some worker has accepted it. */
const LONG_REFUSAL_TIMEOUT_MS = 120_000;

// Temporal's own retries are off. The workflow retries a node itself, because it must first know that no other worker
// still has the node.
const activities = proxyActivities<Activities>({
  startToCloseTimeout: "30 days",
  heartbeatTimeout: "8s",
  retry: { maximumAttempts: 1 },
  cancellationType: ActivityCancellationType.TRY_CANCEL,
  allowEagerDispatch: false,
});

/** Runs the scheduler's nodes as activities, a bounded number at a time. */
export class Dispatcher implements Workers {
  readonly concurrency: number;
  ending: PassEnding | undefined;
  /** The reason why the run was given up. Once it is set, no more activities are started. */
  refusal: ErrorInfo | undefined;
  private readonly scopes = new Set<CancellationScope>();
  private readonly queue: (() => void)[] = [];
  private activeNodes = 0;
  isCanceled = false;
  private hasNotified = false;

  constructor(
    private readonly pass: RunStart,
    private readonly log: UnarchivedLog,
    private readonly tokens: FencingTokens,
    public wasAccepted: boolean,
  ) {
    this.concurrency = pass.lanes;
  }

  async advance(address: Address): Promise<Verdict | GraphShape> {
    if (this.activeNodes < this.concurrency) this.activeNodes += 1;
    else await new Promise<void>((resolve) => this.queue.push(resolve));
    const refused = new Stopwatch([SHORT_REFUSAL_TIMEOUT_MS, LONG_REFUSAL_TIMEOUT_MS]);
    try {
      return await this.advanceWithRetries(address, refused);
    } finally {
      refused.stop();
      const next = this.queue.shift();
      if (next) next();
      else this.activeNodes -= 1;
    }
  }

  async close(graphId: string): Promise<void> {
    await this.tokens.waitForRelease((node) => node.startsWith(`${graphId}:`));
    this.log.add({ entries: [{ type: "pass.closed", stage: graphId }] });
  }

  /**
   * Logs the cancellation and cancels the running activities, which makes their workers read the log at once. A
   * worker keeps its fencing token when its activity is canceled.
   */
  cancel(): void {
    if (!this.isCanceled) this.log.add({ entries: [{ type: "pass.canceled" }] });
    this.isCanceled = true;
    for (const scope of this.scopes) scope.cancel();
  }

  private async advanceWithRetries(address: Address, refused: Stopwatch): Promise<Verdict | GraphShape> {
    const node = nodeId(address);
    let losses = 0;
    let refusals = 0;
    for (;;) {
      if (!(await this.tokens.waitForRelease((other) => other === node))) losses += 1;
      if (losses >= MAX_WORKER_LOSSES)
        this.giveUp(
          "workers_lost",
          `${MAX_WORKER_LOSSES} workers in a row failed, or stopped answering, on one step.`,
        );
      if (this.refusal) throw ApplicationFailure.nonRetryable(this.refusal.message);
      try {
        return await this.attempt(address, this.tokens.issue(node));
      } catch (error) {
        const cause = error instanceof ActivityFailure ? error.cause : error;
        if (isCancellation(error) || !(cause instanceof ApplicationFailure) || cause.type === FAILURES.left)
          continue;
        refusals += 1;
        refused.start();
        const waited = refused.passedMs;
        const waitsLong = this.wasAccepted && !this.isCanceled;
        if (waitsLong && waited >= SHORT_REFUSAL_TIMEOUT_MS)
          this.notifyOnce(`Waiting for a worker that can go on. ${cause.message}`);
        if (waited >= (waitsLong ? LONG_REFUSAL_TIMEOUT_MS : SHORT_REFUSAL_TIMEOUT_MS))
          this.giveUp(cause.type === FAILURES.refused ? FAILURES.refused : "worker_failed", cause.message);
        else await sleep(waited === 0 ? 10 * refusals : 2000);
      }
    }
  }

  private async attempt(address: Address, token: number): Promise<Verdict | GraphShape> {
    const { run, start } = this.pass;
    const scope = new CancellationScope();
    this.scopes.add(scope);
    try {
      const { reply, ending } = await scope.run(() =>
        activities.advance({ run, start, ticket: token, address }),
      );
      this.wasAccepted = true;
      this.ending ??= ending;
      return reply;
    } finally {
      this.scopes.delete(scope);
    }
  }

  private notifyOnce(message: string): void {
    if (!this.hasNotified)
      this.log.add({ entries: [{ type: "pass.event", event: { type: "notice", message } }] });
    this.hasNotified = true;
  }

  private giveUp(code: string, message: string): void {
    this.refusal ??= { code, message, retryable: false };
  }
}
