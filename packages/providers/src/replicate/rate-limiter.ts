import { sleep } from "../jobs/retry.js";

/** A minute, and a margin for the time that a request takes to leave and to arrive. */
const WINDOW_MS = 62_000;

/** Lets at most `limit` requests go in any minute, in the order in which they asked. */
export class RateLimiter {
  /** When the last `limit` requests went or will go, oldest first. */
  private readonly reservations: number[] = [];

  constructor(private readonly limit: number) {}

  /** Reserves the next free slot, and returns the milliseconds until the request may be sent. */
  reserve(now: number = performance.now()): number {
    const freeAt =
      this.reservations.length < this.limit ? now : (this.reservations.shift() as number) + WINDOW_MS;
    const at = Math.max(now, freeAt);
    this.reservations.push(at);
    return at - now;
  }

  async acquire(signal: AbortSignal): Promise<void> {
    const wait = this.reserve();
    if (wait > 0) await sleep(wait, signal);
  }
}
