import type { Settlement } from "../values/money.js";
import type { Budget, Reservation, Settle } from "./budget.js";

export const RUN_CALL_LIMIT: string = "The limit";

/** Makes a limit on paid calls out of a budget whose unit is one call. It needs no prices, and changes no reservation. */
export function countingCalls(budget: Budget): Budget {
  const counted =
    (settle: Settle): Settle =>
    (settlement) =>
      settle(settledAsCall(settlement));
  return {
    limited: false,
    async reserve(call, signal) {
      const { settle } = await budget.reserve(reservedAsCall(call), signal);
      return { nanos: call.reserved, settle: counted(settle) };
    },
    reopen: (call) => counted(budget.reopen(reservedAsCall(call))),
  };
}

export function reservedAsCall(call: Reservation): Reservation {
  return { ...call, pricing: {}, reserved: 1 };
}

export function settledAsCall({ isPaid }: Settlement): Settlement {
  return { nanos: isPaid ? 1 : 0, measured: false, isPaid };
}
