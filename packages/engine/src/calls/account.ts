import { hasJobs, type Provider, ProviderError } from "@replicate-agent/core";
import PQueue from "p-queue";
import type { CallIntended } from "../journal/records.js";
import { inTurn, sleep } from "../values/abort.js";
import { hasCode } from "../values/errors.js";
import type { CallPosition } from "./scopes.js";
import { requestKey } from "./sent-input.js";
import type { StartWindow } from "./start-window.js";

/** The longest that starts wait on a rate limit before the run pauses. */
const MAX_RATE_LIMIT_WAIT_MS = 10 * 60_000;
/** A refusal that comes this long after the last wait has ended begins a new period of rate limiting. */
const RATE_LIMIT_RESET_MS = 60_000;
/** After this many starts in a row are accepted, the limit is taken to have lifted. */
const STARTS_TO_RECOVER = 20;

const accounts = new WeakMap<Provider, Account>();

/** The state of one provider that all runs in this process share: its rate limit, and the start requests in flight. */
export class Account {
  /**
   * The starts that are in flight or whose reply was lost, by call. A job that a search finds may belong to any of
   * them.
   */
  readonly unanswered: Map<string, CallIntended> = new Map();
  private readonly queue = new PQueue();
  private readonly starting = new Map<string, Set<Promise<unknown>>>();
  /** Starts ask for their turn one at a time, so that they keep their order. */
  private readonly asking = new PQueue({ concurrency: 1 });
  private readonly window: StartWindow = { starts: [], notBefore: 0 };
  private refusedSince: number | undefined;
  private accepted = 0;
  /** The requests that have been sent and have not ended. */
  private inFlight = 0;

  private constructor(private readonly provider: Provider) {}

  static of(provider: Provider): Account {
    const account = accounts.get(provider) ?? new Account(provider);
    accounts.set(provider, account);
    return account;
  }

  /**
   * Repeats `start` until the provider stops answering `rate_limited`. While the limit lasts, jobs are started one at a
   * time. On a provider without jobs, a start is the whole call, so calls wait out the delay and then run concurrently.
   */
  async throttled<T>(position: CallPosition, start: () => Promise<T>): Promise<T> {
    for (let refusals = 0; ; refusals += 1) {
      try {
        return await inTurn(
          this.queue,
          position.cancellation.halted,
          () => this.attempt(position, refusals, start),
          refusals > 0 ? 1 : 0,
        );
      } catch (error) {
        if (!isRateLimit(error)) throw error;
        position.run.notice(slowNotice(this.provider));
        // A server that takes few calls at once refuses the others for as long as those run.
        if (this.inFlight > 0 && !hasJobs(this.provider)) continue;
        if (Date.now() - (this.refusedSince ?? Date.now()) < MAX_RATE_LIMIT_WAIT_MS) continue;
        throw new ProviderError(`Nothing could be started for ten minutes: ${error.message}`, {
          code: "unreachable",
        });
      }
    }
  }

  /** Tracks a start until the provider has replied and the call has claimed its job. */
  async track<T>(intent: CallIntended, start: Promise<T>): Promise<T> {
    const request = requestKey(intent);
    this.unanswered.set(intent.call, intent);
    const starts = this.starting.get(request) ?? new Set();
    this.starting.set(request, starts.add(start));
    try {
      return await start;
    } finally {
      this.unanswered.delete(intent.call);
      starts.delete(start);
      if (starts.size === 0) this.starting.delete(request);
    }
  }

  /** Resolves when identical starts have settled, so that their jobs are not mistaken for the job of a lost start. */
  async settled(request: string): Promise<void> {
    await Promise.allSettled(this.starting.get(request) ?? []);
  }

  private async awaitTurn({ run, cancellation: { halted } }: CallPosition): Promise<void> {
    const ask = (): Promise<number> => run.coordinator.admitStart(this.provider, this.window);
    await inTurn(this.asking, halted, async () => {
      for (let wait = await ask(); wait > 0; wait = await ask()) await sleep(wait, halted);
    });
  }

  private async attempt<T>(position: CallPosition, refusals: number, start: () => Promise<T>): Promise<T> {
    const { window } = this;
    await this.awaitTurn(position);
    this.inFlight += 1;
    try {
      const result = await start();
      this.refusedSince = undefined;
      if (++this.accepted === STARTS_TO_RECOVER) this.queue.concurrency = Infinity;
      return result;
    } catch (error) {
      if (isRateLimit(error)) {
        const delay = Math.min(
          error.retryAfterMs ?? Math.min(1000 * 2 ** refusals, 30_000),
          MAX_RATE_LIMIT_WAIT_MS,
        );
        if (Date.now() - window.notBefore > RATE_LIMIT_RESET_MS) this.refusedSince = undefined;
        window.notBefore = Math.max(window.notBefore, Date.now() + Math.max(delay, 100));
        this.refusedSince ??= Date.now();
        this.accepted = 0;
        if (hasJobs(this.provider)) this.queue.concurrency = 1;
      }
      throw error;
    } finally {
      this.inFlight -= 1;
    }
  }
}

function isRateLimit(error: unknown): error is ProviderError {
  return hasCode(error, "rate_limited");
}

function slowNotice({ name }: Provider): string {
  return (
    `${name} is limiting how fast this account may start calls, so they are waiting their turn. ` +
    "Nothing is lost or charged for it. Low credit is a common cause."
  );
}
