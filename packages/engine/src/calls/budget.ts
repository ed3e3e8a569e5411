import { ReplicateAgentError } from "@replicate-agent/core";
import { formatUsd, toUsd } from "./cost.js";

/** Ends a reservation with what was really spent. */
export type Settle = (spentNanos: number) => void;

interface Request {
  readonly nanos: number;
  readonly grant: (settle: Settle) => void;
  readonly refuse: (error: Error) => void;
}

/** Lets calls start, first come first served, while their estimates fit. All amounts are nanodollars. */
export class Budget {
  private open = 0;
  private readonly waiting = new Set<Request>();

  private change = 0;
  private base: number | undefined;

  /** @param before What was spent, and reserved for calls still open. It is asked once, when the first call needs it. */
  constructor(
    private readonly limit: number,
    private readonly before: () => number,
  ) {}

  private get used(): number {
    this.base ??= this.before();
    return this.base + this.change;
  }

  /** Waits while open reservations could make room, and rejects once none is left and it still does not fit. */
  reserve(nanos: number): Promise<Settle> {
    return new Promise((grant, refuse) => {
      this.waiting.add({ nanos, grant, refuse });
      this.serve();
    });
  }

  /** Takes up a reservation that `used` already counts. */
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
      `The budget is ${limit}, ${used} is spent, and the next call needs ${next}.`,
      {
        code: "over_budget",
      },
    );
  }
}
