import { sleep } from "./patience.js";

/** A minute, and a margin for the time that a request takes to leave and to arrive. */
const WINDOW_MS = 62_000;

/** Lets at most `limit` requests go in any minute, in the order in which they asked. */
export class MinuteLimit {
  /** When the last `limit` requests went or will go, oldest first. */
  private readonly booked: number[] = [];

  constructor(private readonly limit: number) {}

  /** Takes the next place, and gives the milliseconds until it is due. */
  book(now: number = performance.now()): number {
    const freeAt = this.booked.length < this.limit ? now : (this.booked.shift() as number) + WINDOW_MS;
    const at = Math.max(now, freeAt);
    this.booked.push(at);
    return at - now;
  }

  async turn(signal: AbortSignal): Promise<void> {
    const wait = this.book();
    if (wait > 0) await sleep(wait, signal);
  }
}
