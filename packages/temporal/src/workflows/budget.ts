import { admitCall } from "@replicate-agent/engine/scheduler";
import { type BudgetChange, type BudgetReply, MESSAGES } from "../protocol.js";
import { runEntity } from "./entity.js";

const IDLE_MS = 30 * 86_400_000;

interface BudgetState {
  brought: number;
  /** Spent or reserved since. */
  added: number;
  readonly open: Record<
    string,
    { readonly call: string; readonly nanos: number; readonly costClass: string }
  >;
  /** The highest measured cost of one call, by class. */
  dearest?: (readonly [costClass: string, nanos: number])[];
}

/** Keeps the calls of all workers within one budget. Any change may be asked for twice. */
export function purse(state: BudgetState = { brought: 0, added: 0, open: {} }): Promise<void> {
  const { open } = state;
  const highestCosts = new Map(state.dearest);
  const close = (holder: string, spent: number): void => {
    state.added += spent - (open[holder]?.nanos ?? 0);
    delete open[holder];
  };

  const reserve = (change: BudgetChange): BudgetReply => {
    const { holder, call, limit, costClass } = change;
    // What the step still holds was reserved by a worker that was lost before it made the call.
    close(holder, 0);
    const used = state.brought + state.added;
    const { verdict, nanos } = admitCall(
      { limit, used, open: Object.values(open), dearest: highestCosts.get(costClass) },
      change,
    );
    if (verdict === "reserve") {
      open[holder] = { call, nanos, costClass };
      state.added += nanos;
    }
    return { verdict, nanos, used };
  };

  return runEntity(state, IDLE_MS, MESSAGES.change, (change: BudgetChange): BudgetReply | undefined => {
    const { action, holder, call, nanos, costClass, measured } = change;
    state.brought = Math.max(state.brought, change.brought);
    if (measured !== undefined) {
      highestCosts.set(costClass, Math.max(measured, highestCosts.get(costClass) ?? 0));
      state.dearest = [...highestCosts];
    }
    if (action === "reopen") open[holder] ??= { call, nanos, costClass };
    else if (action === "settle" && open[holder]?.call === call) close(holder, nanos);
    return action === "reserve" ? reserve(change) : undefined;
  });
}
