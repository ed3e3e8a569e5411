import { randomUUID } from "node:crypto";
import { ReplicateAgentError } from "@replicate-agent/core";
import type { CallIntended } from "../journal/records.js";
import { onAbort } from "../values/abort.js";
import type { Estimate } from "../values/budget-rule.js";
import { admitCall, failureClassOf } from "../values/budget-rule.js";
import type { Settlement } from "../values/money.js";
import { formatUsd, toUsd } from "../values/money.js";
import { costClassOf, isMetered } from "../values/prices.js";

export const RUN_BUDGET: string = "The budget";

/** Ends a reservation. */
export type Settle = (settlement: Settlement) => void | Promise<void>;

export type Reservation = Pick<CallIntended, "call" | "step" | "model" | "pricing" | "reserved">;

export interface Reserved {
  /** At least the call's own estimate. */
  readonly nanos: number;
  readonly settle: Settle;
}

/** The highest measured cost of one call by `costClassOf`, and of one failure by `failureClassOf`. */
export type HighestCosts = Iterable<readonly [costClass: string, nanos: number]>;

interface Request {
  readonly estimate: Estimate;
  readonly grant: (reserved: Reserved) => void;
  readonly refuse: (error: Error) => void;
}

/** A spending limit from which each call must reserve its cost before it starts. All amounts are nanodollars. */
export interface Budget {
  /** Whether there is a limit. If there is, a model with no estimate cannot be called. */
  readonly limited: boolean;
  /**
   * Waits while open reservations could still make room. It rejects if the call cannot fit, or when the signal aborts.
   */
  reserve(call: Reservation, signal: AbortSignal): Promise<Reserved>;
  /** Reopens a reservation from an earlier pass, whose amount is already counted as used. */
  reopen(call: Reservation): Settle;
}

/** Combines two budgets into one, in which a call must fit both. */
export function both(inner: Budget, outer: Budget): Budget {
  const together =
    (first: Settle, second: Settle): Settle =>
    async (settlement) => {
      await Promise.all([first(settlement), second(settlement)]);
    };
  return {
    limited: inner.limited || outer.limited,
    async reserve(call, signal) {
      const first = await inner.reserve(call, signal);
      try {
        const second = await outer.reserve({ ...call, reserved: first.nanos }, signal);
        return { nanos: second.nanos, settle: together(first.settle, second.settle) };
      } catch (error) {
        await first.settle({ nanos: 0, measured: false, isPaid: false });
        throw error;
      }
    },
    reopen: (call) => together(inner.reopen(call), outer.reopen(call)),
  };
}

export function estimateOf(call: Reservation): Estimate {
  return { nanos: call.reserved, costClass: costClassOf(call), metered: isMetered(call.pricing) };
}

/** Lets calls start, first come first served, while their estimates fit. */
export class LocalBudget implements Budget {
  protected readonly dearest: Map<string, number> = new Map();
  private readonly open = new Set<Estimate>();
  private readonly waiting = new Set<Request>();

  /** @param used What was spent before, and reserved for calls that are still open. */
  constructor(
    readonly limit: number,
    protected used: number,
    dearest: HighestCosts,
    readonly label: string = RUN_BUDGET,
    /** With `calls`, its amounts are numbers of calls, and it is used through `countingCalls`. */
    readonly unit?: "calls",
  ) {
    this.learn(dearest);
  }

  get limited(): boolean {
    return this.limit !== Infinity;
  }

  async reserve(call: Reservation, signal: AbortSignal): Promise<Reserved> {
    signal.throwIfAborted();
    let stopWatching = (): void => {};
    return new Promise<Reserved>((grant, refuse) => {
      const request = { estimate: estimateOf(call), grant, refuse };
      this.waiting.add(request);
      stopWatching = onAbort(signal, () => {
        if (this.waiting.delete(request)) refuse(signal.reason);
        this.serve();
      });
      this.serve();
    }).finally(() => stopWatching());
  }

  reopen(call: Reservation): Settle {
    return this.hold(estimateOf(call));
  }

  private hold(reservation: Estimate): Settle {
    this.open.add(reservation);
    return ({ nanos, measured, hasFailed }) => {
      this.open.delete(reservation);
      this.used += nanos - reservation.nanos;
      if (measured) this.learn([[reservation.costClass, nanos]]);
      if (hasFailed) this.learn([[failureClassOf(reservation.costClass), nanos]]);
      this.serve();
    };
  }

  protected learn(dearest: HighestCosts): void {
    for (const [costClass, nanos] of dearest)
      this.dearest.set(costClass, Math.max(nanos, this.dearest.get(costClass) ?? 0));
  }

  private serve(): void {
    for (const request of this.waiting) {
      const { estimate } = request;
      const { limit, used } = this;
      const dearest = this.dearest.get(estimate.costClass);
      const dearestFailure = this.dearest.get(failureClassOf(estimate.costClass));
      const state = { limit, used, open: [...this.open], dearest, dearestFailure };
      const { verdict, nanos } = admitCall(state, estimate);
      if (verdict === "full") return;
      if (verdict === "measuring") continue;
      this.waiting.delete(request);
      if (verdict === "reserve") {
        this.used += nanos;
        request.grant({ nanos, settle: this.hold({ ...estimate, nanos }) });
      } else request.refuse(overBudget(this, used, nanos));
    }
  }
}

export function overBudget(
  budget: Pick<LocalBudget, "label" | "limit" | "unit">,
  spent: number,
  nanos: number,
): Error {
  const [limit, used, next] = [budget.limit, spent, nanos].map((amount) => formatUsd(toUsd(amount)));
  const message =
    budget.unit === "calls"
      ? `${budget.label} on paid calls is ${budget.limit}, and that many have been made.`
      : `${budget.label} is ${limit}, ${used} is spent, and the next call needs ${next}.`;
  return new ReplicateAgentError(message, { code: "over_budget" });
}

/** What a run has used, in the units of either kind of budget. */
export interface Used {
  readonly nanos: number;
  readonly calls: number;
  readonly dearest: HighestCosts;
}

/** A total for several runs, on top of their own budgets. */
export class SharedBudget extends LocalBudget {
  private readonly runs = new Set<string>();
  private readonly id = randomUUID();

  constructor(limit: number, label: string, unit?: "calls") {
    super(limit, 0, [], label, unit);
  }

  /** What another process needs in order to keep this budget from here on. */
  snapshot(): BudgetSnapshot {
    const { id, label, limit, unit, used, dearest } = this;
    return { id, label, limit, unit, used, dearest: [...dearest] };
  }

  /** Adds what a run has already used to the total. The amount is counted only the first time that the run joins. */
  join(run: string, { nanos, calls, dearest }: Used): void {
    if (!this.runs.has(run)) this.used += this.unit === "calls" ? calls : nanos;
    this.runs.add(run);
    if (this.unit !== "calls") this.learn(dearest);
  }
}

/** A budget as it stands at one moment. Amounts are nanodollars. */
export interface BudgetSnapshot {
  readonly id: string;
  readonly label: string;
  readonly limit: number;
  readonly unit?: "calls" | undefined;
  /** What has been spent or reserved. */
  readonly used: number;
  readonly dearest: readonly (readonly [costClass: string, nanos: number])[];
}
