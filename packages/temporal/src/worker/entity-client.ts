import type { Provider } from "@replicate-agent/engine";
import type { Budget, Reservation, Settlement } from "@replicate-agent/engine/internal";
import { estimateOf, overBudget, sleep } from "@replicate-agent/engine/internal";
import { failureClassOf } from "@replicate-agent/engine/scheduler";
import { ifFound, type Server } from "../client/server.js";
import type { BudgetSpec } from "../log-entries.js";
import { type BudgetChange, type BudgetReply, MESSAGES, type StartRequest, workflowId } from "../protocol.js";

const POLL_MS = 500;
/**
 * The longest wait for room in a budget, which is longer than an earlier call can take. The limit is needed because
 * the reservation of a terminated run is never settled.
 */
const MAX_WAIT_MS = 60 * 60_000;

/** A worker's client for the entity workflows that keep budgets and rate limits for all workers. */
export class EntityClient {
  /**
   * The latest update to each budget. Temporal allows a workflow only ten updates in flight, so a worker sends one at
   * a time.
   */
  private readonly lastUpdates = new Map<string, Promise<unknown>>();

  constructor(private readonly server: Server) {}

  admitStart({ name, startsPerMinute }: Provider, holdMs: number): Promise<number> {
    const request: StartRequest = { perMinute: startsPerMinute, holdMs };
    return this.server.updateEntity("account", `${this.server.taskQueue}/${name}`, MESSAGES.admit, request);
  }

  budget(run: string, spec: BudgetSpec): Budget {
    const settlerOf = (call: Reservation) => (settlement: Settlement) =>
      this.settle(run, spec, call, settlement);
    return {
      limited: true,
      reserve: async (call, signal) => {
        const deadline = Date.now() + MAX_WAIT_MS;
        for (;;) {
          const { verdict, nanos, used } = await this.change("reserve", run, spec, call);
          if (verdict === "reserve") return { nanos, settle: settlerOf(call) };
          if (verdict === "refuse" || Date.now() > deadline) throw overBudget(spec, used, nanos);
          await sleep(POLL_MS, signal);
        }
      },
      reopen: (call) => {
        this.change("reopen", run, spec, call).catch(() => {});
        return settlerOf(call);
      },
    };
  }

  /**
   * Never rejects. If Temporal cannot be reached, the reservation stays open, because the call's result must not be
   * lost over a failed settlement.
   */
  async settle(run: string, spec: BudgetSpec, call: Reservation, settlement: Settlement): Promise<void> {
    await this.change("settle", run, spec, call, settlement).catch(() => {});
  }

  async closeBudget(key: string): Promise<void> {
    await ifFound(
      this.server.request(({ workflow }) =>
        workflow.getHandle(workflowId("purse", key)).signal(MESSAGES.close),
      ),
    );
  }

  private change(
    action: BudgetChange["action"],
    run: string,
    { key, limit, brought, dearest }: BudgetSpec,
    reservation: Reservation,
    settlement?: Settlement,
  ): Promise<BudgetReply> {
    const { step, call, reserved } = reservation;
    const estimate = estimateOf(reservation);
    const change: BudgetChange = {
      ...estimate,
      action,
      holder: `${run} ${step}`,
      call,
      limit,
      brought,
      nanos: settlement?.nanos ?? reserved,
      measured: settlement?.measured ? settlement.nanos : new Map(dearest).get(estimate.costClass),
      failed: settlement?.hasFailed
        ? settlement.nanos
        : new Map(dearest).get(failureClassOf(estimate.costClass)),
    };
    const send = (): Promise<BudgetReply> => this.server.updateEntity("purse", key, MESSAGES.change, change);
    const update = (this.lastUpdates.get(key) ?? Promise.resolve()).then(send, send).finally(() => {
      if (this.lastUpdates.get(key) === update) this.lastUpdates.delete(key);
    });
    this.lastUpdates.set(key, update);
    return update;
  }
}
