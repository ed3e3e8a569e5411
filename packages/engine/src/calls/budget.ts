import { ReplicateAgentError } from "@replicate-agent/core";
import { formatUsd, toUsd } from "./cost.js";

/** Ends a reservation with what was really spent. */
export type Settle = (spentNanos: number) => void;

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
  reserve(nanos: number): Promise<Settle>;
  /** Takes up a reservation that is already counted. */
  reopen(nanos: number): Settle;
}

/** An allowance for calls that have to fit both. */
export function both(inner: Allowance, outer: Allowance): Allowance {
  const together =
    (first: Settle, second: Settle): Settle =>
    (spent) => {
      first(spent);
      second(spent);
    };
  return {
    limited: inner.limited || outer.limited,
    async reserve(nanos) {
      const settle = await inner.reserve(nanos);
      try {
        return together(settle, await outer.reserve(nanos));
      } catch (error) {
        settle(0);
        throw error;
      }
    },
    reopen: (nanos) => together(inner.reopen(nanos), outer.reopen(nanos)),
  };
}

/** Lets calls start, first come first served, while their estimates fit. */
export class Budget implements Allowance {
  private open = 0;
  private readonly waiting = new Set<Request>();

  protected change = 0;
  private base: number | undefined;

  /** @param before What was spent, and reserved for calls still open. It is asked once, when the first call needs it. */
  constructor(
    private readonly limit: number,
    private readonly before: () => number,
    private readonly label: string = "The budget",
  ) {}

  get limited(): boolean {
    return this.limit !== Infinity;
  }

  private get used(): number {
    this.base ??= this.before();
    return this.base + this.change;
  }

  reserve(nanos: number): Promise<Settle> {
    return new Promise((grant, refuse) => {
      this.waiting.add({ nanos, grant, refuse });
      this.serve();
    });
  }

  reopen(nanos: number): Settle {
    this.base ??= this.before();
    this.open += 1;
    return (spent) => {
      this.open -= 1;
      this.change += spent - nanos;
      this.serve();
    };
  }

  private serve(): void {
    for (const request of this.waiting) {
      const fits = this.used + request.nanos <= this.limit;
      if (!fits && this.open > 0) return;
      this.waiting.delete(request);
      if (fits) {
        this.change += request.nanos;
        request.grant(this.reopen(request.nanos));
      } else request.refuse(this.exhausted(request.nanos));
    }
  }

  private exhausted(nanos: number): Error {
    const [limit, used, next] = [this.limit, this.used, nanos].map((amount) => formatUsd(toUsd(amount)));
    return new ReplicateAgentError(
      `${this.label} is ${limit}, ${used} is spent, and the next call needs ${next}.`,
      {
        code: "over_budget",
      },
    );
  }
}

/** A total for several runs, on top of their own budgets. */
export class SharedBudget extends Budget {
  private readonly runs = new Set<string>();

  constructor(limit: number, label: string) {
    super(limit, () => 0, label);
  }

  /** Counts what a run brings with it, the first time that it comes. */
  join(run: string, nanos: number): void {
    if (this.runs.size < this.runs.add(run).size) this.change += nanos;
  }
}
