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

  /** @param used What is spent, and reserved for calls that are still open. */
  constructor(
    private readonly limit: number,
    private used: number,
  ) {}

  /** Waits while open reservations could make room, and rejects once none is left and it still does not fit. */
  reserve(nanos: number): Promise<Settle> {
    return new Promise((grant, refuse) => {
      this.waiting.add({ nanos, grant, refuse });
      this.serve();
    });
  }

  /** Takes up a reservation that `used` already counts. */
  reopen(nanos: number): Settle {
    this.open += 1;
    return (spent) => {
      this.open -= 1;
      this.used += spent - nanos;
      this.serve();
    };
  }

  private serve(): void {
    for (const request of this.waiting) {
      const fits = this.used + request.nanos <= this.limit;
      if (!fits && this.open > 0) return;
      this.waiting.delete(request);
      if (fits) {
        this.used += request.nanos;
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
