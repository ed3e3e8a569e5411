import type { Provider } from "@replicate-agent/engine";
import type { Budget, Reservation, Settlement } from "@replicate-agent/engine/internal";
import { estimateOf, overBudget, sleep } from "@replicate-agent/engine/internal";
import { ifThere, type Server } from "../client/server.js";
import type { Purse } from "../log-entries.js";
import { MESSAGES, type PurseChange, type PurseReply, type StartRequest, workflowId } from "../protocol.js";

const WAIT_MS = 500;
/** Longer than the call ahead can take. The reservation of a run that was terminated never settles. */
const LONGEST_WAIT_MS = 60 * 60_000;

/** A worker's way to the workflows that keep budgets and rate limits for all workers. */
export class Keepers {
  /** Temporal takes ten updates of a workflow at once, so a worker sends one at a time. */
  private readonly turns = new Map<string, Promise<unknown>>();

  constructor(private readonly server: Server) {}

  admitStart({ name, startsPerMinute }: Provider, holdMs: number): Promise<number> {
    const request: StartRequest = { perMinute: startsPerMinute, holdMs };
    return this.server.tell("account", `${this.server.taskQueue}/${name}`, MESSAGES.admit, request);
  }

  allowance(run: string, purse: Purse): Budget {
    const settlerOf = (call: Reservation) => (settlement: Settlement) =>
      this.settle(run, purse, call, settlement);
    return {
      limited: true,
      reserve: async (call, signal) => {
        for (const until = Date.now() + LONGEST_WAIT_MS; ; await sleep(WAIT_MS, signal)) {
          const { verdict, nanos, used } = await this.change("reserve", run, purse, call);
          if (verdict === "reserve") return { nanos, settle: settlerOf(call) };
          if (verdict === "refuse" || Date.now() > until) throw overBudget(purse, used, nanos);
        }
      },
      reopen: (call) => {
        this.change("reopen", run, purse, call).catch(() => {});
        return settlerOf(call);
      },
    };
  }

  /** If Temporal cannot be told, the reservation stands, and the call's result must not be lost over it. */
  async settle(run: string, purse: Purse, call: Reservation, settlement: Settlement): Promise<void> {
    await this.change("settle", run, purse, call, settlement).catch(() => {});
  }

  async close(purse: string): Promise<void> {
    await ifThere(
      this.server.ask(({ workflow }) =>
        workflow.getHandle(workflowId("purse", purse)).signal(MESSAGES.close),
      ),
    );
  }

  private change(
    action: PurseChange["action"],
    run: string,
    { key, limit, brought, dearest }: Purse,
    reservation: Reservation,
    settlement?: Settlement,
  ): Promise<PurseReply> {
    const { step, call, reserved } = reservation;
    const estimate = estimateOf(reservation);
    const change: PurseChange = {
      ...estimate,
      ...{ action, holder: `${run} ${step}`, call, limit, brought },
      nanos: settlement?.nanos ?? reserved,
      measured: settlement?.measured ? settlement.nanos : new Map(dearest).get(estimate.costClass),
    };
    const send = (): Promise<PurseReply> => this.server.tell("purse", key, MESSAGES.change, change);
    const turn = (this.turns.get(key) ?? Promise.resolve()).then(send, send).finally(() => {
      if (this.turns.get(key) === turn) this.turns.delete(key);
    });
    this.turns.set(key, turn);
    return turn;
  }
}
