import type { Provider } from "@replicate-agent/engine";
import {
  type Allowance,
  overBudget,
  type Purse,
  type Reservation,
  sleep,
} from "@replicate-agent/engine/cluster";
import { ifThere, PATIENCE_MS, type Server } from "../client/server.js";
import { MESSAGES, type PurseChange, type PurseReply, type StartRequest, workflowId } from "../protocol.js";

const WAIT_MS = 500;

/** A worker's way to the workflows that keep budgets and rate limits for all workers. */
export class Keepers {
  /** Temporal takes ten updates of a workflow at once, so a worker sends one at a time. */
  private readonly turns = new Map<string, Promise<unknown>>();

  constructor(private readonly server: Server) {}

  admitStart({ name, startsPerMinute }: Provider, holdMs: number): Promise<number> {
    const request: StartRequest = { perMinute: startsPerMinute, holdMs };
    return this.server.tell("account", `${this.server.taskQueue}/${name}`, MESSAGES.admit, request);
  }

  allowance(run: string, purse: Purse, signal: AbortSignal): Allowance {
    const settlerOf = (call: Reservation) => (spent: number) => this.settle(run, purse, call, spent);
    return {
      limited: true,
      reserve: async (call) => {
        // A reservation whose run was terminated never settles.
        for (const until = Date.now() + PATIENCE_MS; ; await sleep(WAIT_MS, signal)) {
          const reply = await this.change("reserve", run, purse, call, call.reserved);
          if (reply === "done") return settlerOf(call);
          if (reply !== "wait") throw overBudget(purse, reply.used, call.reserved);
          if (Date.now() > until) throw overBudget(purse, purse.limit, call.reserved);
        }
      },
      reopen: (call) => {
        this.change("reopen", run, purse, call, call.reserved).catch(() => {});
        return settlerOf(call);
      },
    };
  }

  /** If Temporal cannot be told, the reservation stands, and the call's result must not be lost over it. */
  async settle(run: string, purse: Purse, call: Reservation, spent: number): Promise<void> {
    await this.change("settle", run, purse, call, spent).catch(() => {});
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
    { key, limit, brought }: Purse,
    { step, call }: Reservation,
    nanos: number,
  ): Promise<PurseReply> {
    const change: PurseChange = { action, holder: `${run} ${step}`, call, nanos, limit, brought };
    const send = (): Promise<PurseReply> => this.server.tell("purse", key, MESSAGES.change, change);
    const turn = (this.turns.get(key) ?? Promise.resolve()).then(send, send).finally(() => {
      if (this.turns.get(key) === turn) this.turns.delete(key);
    });
    this.turns.set(key, turn);
    return turn;
  }
}
