import { ProviderError } from "@replicate-agent/core";
import { httpText } from "../http/fetch.js";
import { IdleTimeout } from "./idle-timeout.js";
import { httpError } from "./problem.js";
import { RateLimiter } from "./rate-limiter.js";
import { type RetryPolicy, retry, sleep } from "./retry.js";
import type { Settings } from "./settings.js";

export interface Request<T> {
  readonly method?: "GET" | "POST";
  /** Under `/v1`. */
  readonly path: string;
  readonly body?: object | FormData;
  /** Throws if the reply is not what it should be, which counts as no answer. */
  readonly read: (json: unknown) => T;
  readonly idleMs?: number;
}

const OTHER_REQUESTS_PER_MINUTE = 3000;

/**
 * Polls are paced to 2,000 a minute, apart from one unpaced poll for each prediction. Polls alone therefore never use
 * up the account's rate limit, and there is still room for uploads and cancels.
 */
const MS_PER_POLL = 30;
const POLL_BURST = 200;
const CLOCK_JUMP_MS = 500;
const CLOCK_TIMEOUT_MS = 30_000;

/** Replicate's HTTP API for one account. The token goes to its origin and nowhere else. */
export class Api {
  /** How far the server's clock was ahead of ours at its last reply, to about a second. */
  clockSkewMs = 0;
  /**
   * The offset of this machine's clock from the monotonic clock at the last reply. If the offset changes, this
   * machine's clock was corrected or the machine slept.
   */
  private ownOffsetMs = Number.NaN;
  private throttledUntil = 0;
  private pollsReservedUntil = 0;
  /** Limits all requests except creates, which the engine limits itself. */
  private readonly rateLimiter: RateLimiter | undefined;

  constructor(readonly settings: Settings) {
    this.rateLimiter = settings.rateLimits ? new RateLimiter(OTHER_REQUESTS_PER_MINUTE) : undefined;
  }

  /** Sends a request once. */
  async send<T>({ method = "GET", path, body, read, idleMs }: Request<T>, signal?: AbortSignal): Promise<T> {
    const { origin, token } = this.settings;
    const json = body !== undefined && !(body instanceof FormData);
    const idleTimeout = new IdleTimeout(idleMs ?? this.settings.idleMs, signal);
    try {
      const request = {
        method,
        headers: { authorization: `Bearer ${token}`, ...(json && { "content-type": "application/json" }) },
        body: json ? JSON.stringify(body) : (body as FormData | undefined),
        signal: idleTimeout.signal,
      };
      const { status, headers, text } = await httpText(`${origin}/v1${path}`, request, idleTimeout.restart);
      this.clockSkewMs = Date.parse(headers.get("date") ?? "") - Date.now() || 0;
      this.ownOffsetMs = Date.now() - performance.now();
      if (status >= 300) throw httpError(status, headers, text.replaceAll(token, "[token]"));
      return read(JSON.parse(text));
    } finally {
      idleTimeout.stop();
    }
  }

  /** Retries a request that is safe to repeat, until it is answered. After a 429, all such requests wait. */
  sendWithRetry<T>(request: Request<T>, policy: RetryPolicy): Promise<T> {
    return retry(policy, async () => {
      const wait = this.throttledUntil - Date.now();
      if (wait > 0) await sleep(wait, policy.signal);
      // A request that cannot be aborted, such as a cancel, counts towards the rate limit but never waits for it.
      if (policy.signal) await this.rateLimiter?.acquire(policy.signal);
      else this.rateLimiter?.reserve();
      try {
        return await this.send(request, policy.signal);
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
    if (!isSteady)
      await this.sendWithRetry(
        { path: "/account", read: () => {} },
        { action: "reach Replicate", timeoutMs: Math.min(CLOCK_TIMEOUT_MS, this.settings.retryTimeoutMs) },
      );
    return Date.now() + this.clockSkewMs;
  }

  /** Waits until one more poll fits the account's limit, however many predictions are in flight. */
  async waitForPollSlot(signal: AbortSignal): Promise<void> {
    const now = Date.now();
    this.pollsReservedUntil = Math.max(this.pollsReservedUntil, now - POLL_BURST * MS_PER_POLL) + MS_PER_POLL;
    if (this.pollsReservedUntil > now) await sleep(this.pollsReservedUntil - now, signal);
  }
}
