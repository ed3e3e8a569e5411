import { type Provider, ProviderError } from "@replicate-agent/core";
import PQueue from "p-queue";
import { hasCode } from "./stops.js";
import { inTurn, sleep } from "./waiting.js";

const PATIENCE_MS = 10 * 60_000;
/** Refusals this far apart are not one unbroken wait. */
const FORGET_MS = 60_000;
/** After this many starts in a row are accepted, the limit is taken to have lifted. */
const STARTS_TO_RECOVER = 20;

const accounts = new WeakMap<Provider, Account>();

/** What all runs in this process share of one provider: its rate limit, and the starts that are on their way. */
export class Account {
  private readonly queue = new PQueue();
  private readonly starting = new Map<string, Set<Promise<unknown>>>();
  private notBefore = 0;
  private refusedSince: number | undefined;
  private accepted = 0;

  static of(provider: Provider): Account {
    const account = accounts.get(provider) ?? new Account();
    accounts.set(provider, account);
    return account;
  }

  /** Runs `start` until the provider stops answering `rate_limited`. While it does, starts go one at a time. */
  async throttled<T>(
    signal: AbortSignal,
    onLimit: (error: Error) => void,
    start: () => Promise<T>,
  ): Promise<T> {
    for (let refusals = 0; ; refusals += 1) {
      try {
        return await inTurn(
          this.queue,
          signal,
          () => this.attempt(signal, refusals, start),
          refusals > 0 ? 1 : 0,
        );
      } catch (error) {
        if (!isRateLimit(error)) throw error;
        onLimit(error);
        if (Date.now() - (this.refusedSince ?? Date.now()) < PATIENCE_MS) continue;
        throw new ProviderError(`Nothing could be started for ten minutes: ${error.message}`, {
          code: "unreachable",
        });
      }
    }
  }

  /** Notes a start until it has its answer and has claimed its job. */
  async track<T>(request: string, start: Promise<T>): Promise<T> {
    const starts = this.starting.get(request) ?? new Set();
    this.starting.set(request, starts.add(start));
    try {
      return await start;
    } finally {
      starts.delete(start);
      if (starts.size === 0) this.starting.delete(request);
    }
  }

  /** Resolves when identical starts have settled, so that their jobs are not mistaken for a lost one. */
  async settled(request: string): Promise<void> {
    await Promise.allSettled(this.starting.get(request) ?? []);
  }

  private async attempt<T>(signal: AbortSignal, refusals: number, start: () => Promise<T>): Promise<T> {
    while (this.notBefore > Date.now()) await sleep(this.notBefore - Date.now(), signal);
    try {
      const result = await start();
      this.refusedSince = undefined;
      if (++this.accepted === STARTS_TO_RECOVER) this.queue.concurrency = Infinity;
      return result;
    } catch (error) {
      if (isRateLimit(error)) {
        const delay = Math.min(error.retryAfterMs ?? Math.min(1000 * 2 ** refusals, 30_000), PATIENCE_MS);
        if (Date.now() - this.notBefore > FORGET_MS) this.refusedSince = undefined;
        this.notBefore = Math.max(this.notBefore, Date.now() + Math.max(delay, 100));
        this.refusedSince ??= Date.now();
        this.accepted = 0;
        this.queue.concurrency = 1;
      }
      throw error;
    }
  }
}

function isRateLimit(error: unknown): error is ProviderError {
  return hasCode(error, "rate_limited");
}
