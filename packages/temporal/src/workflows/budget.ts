import { admitCall, failureClassOf } from "@replicate-agent/engine/scheduler";
import { type BudgetChange, type BudgetReply, MESSAGES } from "../protocol.js";
import { runEntity } from "./entity.js";

const IDLE_MS = 30 * 86_400_000;

/** The state that is carried over when the workflow continues as new. Its field names are a released format. */
interface BudgetState {
  /** The initial spend: what was spent or reserved before the workers began to count. */
  brought: number;
  /** What the workers have spent or reserved on top of the initial spend. */
  added: number;
  /** The open reservations, by holder. */
  readonly open: Record<
    string,
    { readonly call: string; readonly nanos: number; readonly costClass: string }
  >;
  /** The highest measured cost of one call, by class. */
  dearest?: (readonly [costClass: string, nanos: number])[];
}

/**
 * The entity workflow that keeps all workers' calls within one budget. It is safe to send any change twice. The
 * function's name is the stored workflow type.
 */
export function purse(state: BudgetState = { brought: 0, added: 0, open: {} }): Promise<void> {
  const { open } = state;
  const highestCosts = new Map(state.dearest);
  const close = (holder: string, spent: number): void => {
    state.added += spent - (open[holder]?.nanos ?? 0);
    delete open[holder];
  };

  const learn = (costClass: string, nanos: number | undefined): void => {
    if (nanos === undefined) return;
    highestCosts.set(costClass, Math.max(nanos, highestCosts.get(costClass) ?? 0));
    state.dearest = [...highestCosts];
  };

  const reserve = (change: BudgetChange): BudgetReply => {
    const { holder, call, limit, costClass } = change;
    // If the step still has a reservation, a worker made it and was lost before making the call.
    close(holder, 0);
    const used = state.brought + state.added;
    const { verdict, nanos } = admitCall(
      {
        limit,
        used,
        open: Object.values(open),
        dearest: highestCosts.get(costClass),
        dearestFailure: highestCosts.get(failureClassOf(costClass)),
      },
      change,
    );
    if (verdict === "reserve") {
      open[holder] = { call, nanos, costClass };
      state.added += nanos;
    }
    return { verdict, nanos, used };
  };

  return runEntity(state, IDLE_MS, MESSAGES.change, (change: BudgetChange): BudgetReply | undefined => {
    const { action, holder, call, nanos, costClass, measured, failed } = change;
    state.brought = Math.max(state.brought, change.brought);
    learn(costClass, measured);
    learn(failureClassOf(costClass), failed);
    if (action === "reopen") open[holder] ??= { call, nanos, costClass };
    else if (action === "settle" && open[holder]?.call === call) close(holder, nanos);
    return action === "reserve" ? reserve(change) : undefined;
  });
}
