export interface ThrottleLimit {
  /** How many creates are let through in any span of `perMs`. */
  creates: number;
  perMs: number;
  /** Also send `Retry-After`, which clients cannot count on. */
  header?: boolean;
}

/** A sliding window over the creates that were let through. */
export class Throttle {
  readonly limit: ThrottleLimit;
  #admitted: number[] = [];

  constructor(limit: ThrottleLimit) {
    this.limit = limit;
  }

  /** Admits a create and returns 0, or returns the whole seconds until a create would be admitted. */
  admit(now: number): number {
    const { creates, perMs } = this.limit;
    this.#admitted = this.#admitted.filter((at) => at + perMs > now);
    if (this.#admitted.length >= creates) return Math.ceil(((this.#admitted[0] ?? now) + perMs - now) / 1000);
    this.#admitted.push(now);
    return 0;
  }
}
