import { randomUUID } from "node:crypto";
import { ReplicateAgentError } from "@replicate-agent/core";
import type { CallIntended } from "../journal/records.js";
import { formatUsd, toUsd } from "./cost.js";

export const RUN_BUDGET: string = "The budget";

/** Ends a reservation with what was really spent. */
export type Settle = (spentNanos: number) => void | Promise<void>;

export type Reservation = Pick<CallIntended, "call" | "step" | "reserved">;

/** A limit that workers keep together. */
export interface Purse {
  readonly key: string;
  readonly label: string;
  readonly limit: number;
  /** What was spent or reserved before the workers began to count. It only grows. */
  readonly brought: number;
}

interface Request {
  readonly nanos: number;
  readonly grant: (settle: Settle) => void;
  readonly refuse: (error: Error) => void;
}

/** What a call must get past. All amounts are nanodollars. */
export interface Allowance {
  /** Whether there is a limit, which a model with no estimate could not be held to. */
  readonly limited: boolean;
  /** Waits while open reservations could make room, and rejects once none is left and it still does not fit. */
  reserve(call: Reservation): Promise<Settle>;
  /** Takes up a reservation that is already counted. */
  reopen(call: Reservation): Settle;
}

/** An allowance for calls that have to fit both. */
export function both(inner: Allowance, outer: Allowance): Allowance {
  const together =
    (first: Settle, second: Settle): Settle =>
    async (spent) => {
      await Promise.all([first(spent), second(spent)]);
    };
  return {
    limited: inner.limited || outer.limited,
    async reserve(call) {
      const settle = await inner.reserve(call);
      try {
        return together(settle, await outer.reserve(call));
      } catch (error) {
        await settle(0);
        throw error;
      }
    },
    reopen: (call) => together(inner.reopen(call), outer.reopen(call)),
  };
}

/** Lets calls start, first come first served, while their estimates fit. */
export class Budget implements Allowance {
  private open = 0;
  private waiting: Set<Request> | undefined;

  protected change = 0;
  private base: number | undefined;

  /** @param before What was spent, and reserved for calls still open. It is asked once, when the first call needs it. */
  constructor(
    readonly limit: number,
    private readonly before: () => number,
    readonly label: string = RUN_BUDGET,
  ) {}

  get limited(): boolean {
    return this.limit !== Infinity;
  }

  private get used(): number {
    this.base ??= this.before();
    return this.base + this.change;
  }

  reserve({ reserved: nanos }: Reservation): Promise<Settle> {
    return new Promise((grant, refuse) => {
      this.waiting ??= new Set();
      this.waiting.add({ nanos, grant, refuse });
      this.serve();
    });
  }

  reopen({ reserved: nanos }: Pick<Reservation, "reserved">): Settle {
    this.base ??= this.before();
    this.open += 1;
    return (spent) => {
      this.open -= 1;
      this.change += spent - nanos;
      this.serve();
    };
  }

  private serve(): void {
    for (const request of this.waiting ?? []) {
      const fits = this.used + request.nanos <= this.limit;
      if (!fits && this.open > 0) return;
      this.waiting?.delete(request);
      if (fits) {
        this.change += request.nanos;
        request.grant(this.reopen({ reserved: request.nanos }));
      } else request.refuse(overBudget(this, this.used, request.nanos));
    }
  }
}

export function overBudget(budget: Pick<Purse, "label" | "limit">, spent: number, nanos: number): Error {
  const [limit, used, next] = [budget.limit, spent, nanos].map((amount) => formatUsd(toUsd(amount)));
  return new ReplicateAgentError(
    `${budget.label} is ${limit}, ${used} is spent, and the next call needs ${next}.`,
    {
      code: "over_budget",
    },
  );
}

/** A total for several runs, on top of their own budgets. */
export class SharedBudget extends Budget {
  private readonly runs = new Set<string>();
  private readonly key = randomUUID();

  constructor(limit: number, label: string) {
    super(limit, () => 0, label);
  }

  /** For runs whose calls are made on workers, which leave only what runs bring to be counted here. */
  get purse(): Purse {
    return { key: this.key, label: this.label, limit: this.limit, brought: this.change };
  }

  /** Counts what a run brings with it, the first time that it comes. */
  join(run: string, nanos: number): void {
    if (this.runs.size < this.runs.add(run).size) this.change += nanos;
  }
}
