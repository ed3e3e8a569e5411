import { MESSAGES, type PurseChange, type PurseReply } from "../protocol.js";
import { keep } from "./keeper.js";

const IDLE_MS = 30 * 86_400_000;

interface Purse {
  brought: number;
  /** Spent or reserved since. */
  added: number;
  readonly open: Record<string, { readonly call: string; readonly nanos: number }>;
}

/** Keeps the calls of all workers within one budget. Any change may be asked for twice. */
export function purse(state: Purse = { brought: 0, added: 0, open: {} }): Promise<void> {
  const { open } = state;
  const close = (holder: string, spent: number): void => {
    state.added += spent - (open[holder]?.nanos ?? 0);
    delete open[holder];
  };
  return keep(
    state,
    IDLE_MS,
    MESSAGES.change,
    ({ action, holder, call, nanos, limit, brought }: PurseChange): PurseReply => {
      state.brought = Math.max(state.brought, brought);
      if (action === "reopen") open[holder] ??= { call, nanos };
      else if (action === "settle") {
        if (open[holder]?.call === call) close(holder, nanos);
      } else {
        // What the step still holds was reserved by a worker that was lost before it made the call.
        close(holder, 0);
        const used = state.brought + state.added;
        if (used + nanos > limit) return Object.keys(open).length > 0 ? "wait" : { used };
        open[holder] = { call, nanos };
        state.added += nanos;
      }
      return "done";
    },
  );
}
