import { ProviderError } from "@replicate-agent/core";
import { type HttpRequest, httpText, type TextReply } from "../http/fetch.js";
import { IdleTimeout } from "../http/idle-timeout.js";
import { type RetryPolicy, retry, sleep } from "./retry.js";
import type { ConnectionSettings } from "./settings.js";

/**
 * Polls are paced to 2,000 a minute, apart from one unpaced poll for each job. Polls alone therefore never use
 * up the account's rate limit, and there is still room for uploads and cancels.
 */
const MS_PER_POLL = 30;
const POLL_BURST = 200;
const CLOCK_JUMP_MS = 500;
const CLOCK_TIMEOUT_MS = 30_000;

/** What the requests of one account share: the server's clock, the wait after a 429, and the pace of polls. */
export abstract class ServiceApi<Settings extends ConnectionSettings> {
  /** How far the server's clock was ahead of ours at its last reply, to about a second. */
  clockSkewMs = 0;
  /**
   * The offset of this machine's clock from the monotonic clock at the last reply. If the offset changes, this
   * machine's clock was corrected or the machine slept.
   */
  private ownOffsetMs = Number.NaN;
  private throttledUntil = 0;
  private pollsReservedUntil = 0;

  constructor(readonly settings: Settings) {}

  /** Makes any free request, so that the server's clock is read from its reply. */
  protected abstract ping(timeoutMs: number): Promise<void>;

  /** Sends a request once, and gives its reply whatever the status. */
  protected async exchange(
    url: string,
    request: HttpRequest,
    idleMs: number = this.settings.idleMs,
  ): Promise<TextReply> {
    const idleTimeout = new IdleTimeout(idleMs, request.signal);
    try {
      const reply = await httpText(url, { ...request, signal: idleTimeout.signal }, idleTimeout.restart);
      this.clockSkewMs = Date.parse(reply.headers.get("date") ?? "") - Date.now() || 0;
      this.ownOffsetMs = Date.now() - performance.now();
      return reply;
    } finally {
      idleTimeout.stop();
    }
  }

  /** Retries an attempt that is safe to repeat, until it is answered. After a 429, all such attempts wait. */
  retrying<T>(policy: RetryPolicy, attempt: () => Promise<T>): Promise<T> {
    return retry(policy, async () => {
      const wait = this.throttledUntil - Date.now();
      if (wait > 0) await sleep(wait, policy.signal);
      try {
        return await attempt();
      } catch (error) {
        if (error instanceof ProviderError && error.retryAfterMs !== undefined) {
          this.throttledUntil = Date.now() + Math.min(error.retryAfterMs, 60_000);
        }
        throw error;
      }
    });
  }

  /** The server's time. It is asked for again if this machine's clock has jumped since the last reply. */
  async now(): Promise<number> {
    const isSteady = Math.abs(Date.now() - performance.now() - this.ownOffsetMs) < CLOCK_JUMP_MS;
    if (!isSteady) await this.ping(Math.min(CLOCK_TIMEOUT_MS, this.settings.retryTimeoutMs));
    return Date.now() + this.clockSkewMs;
  }

  /** Waits until one more poll fits the account's limit, however many jobs are in flight. */
  async waitForPollSlot(signal: AbortSignal): Promise<void> {
    const now = Date.now();
    this.pollsReservedUntil = Math.max(this.pollsReservedUntil, now - POLL_BURST * MS_PER_POLL) + MS_PER_POLL;
    if (this.pollsReservedUntil > now) await sleep(this.pollsReservedUntil - now, signal);
  }
}
