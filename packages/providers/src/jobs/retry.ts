import { setTimeout as delay } from "node:timers/promises";
import { messageOf, ProviderError, ReplicateAgentError } from "@replicate-agent/core";

export interface RetryPolicy {
  /** What is being tried, in words that follow "Could not". */
  readonly action: string;
  /** How long to keep retrying, in milliseconds. */
  readonly timeoutMs: number;
  readonly signal?: AbortSignal | undefined;
}

const MAX_BACKOFF_MS = 10_000;
/** A rate limit shows that the service is up, so it is retried for this long even if the timeout is shorter. */
const RATE_LIMIT_TIMEOUT_MS = 120_000;

/** Retries a request that is safe to repeat, with backoff. Throws `unreachable` after the policy's timeout. */
export async function retry<T>(
  { action, timeoutMs, signal }: RetryPolicy,
  attempt: () => Promise<T>,
): Promise<T> {
  const startedAt = Date.now();
  for (let backoff = 100; ; backoff = Math.min(backoff * 2, MAX_BACKOFF_MS)) {
    try {
      return await attempt();
    } catch (error) {
      signal?.throwIfAborted();
      if (ReplicateAgentError.isInstance(error) && !error.retryable) throw error;
      const retryAfterMs = error instanceof ProviderError ? error.retryAfterMs : undefined;
      const allowedMs = retryAfterMs === undefined ? timeoutMs : Math.max(timeoutMs, RATE_LIMIT_TIMEOUT_MS);
      const remainingMs = startedAt + allowedMs - Date.now();
      if (remainingMs <= 0) {
        throw new ProviderError(`Could not ${action}: ${reasonOf(error)}`, {
          code: "unreachable",
          retryable: true,
          cause: error,
        });
      }
      const jitteredMs = backoff * (0.5 + Math.random() / 2);
      await sleep(Math.min(remainingMs, Math.max(retryAfterMs ?? 0, jitteredMs)), signal);
    }
  }
}

export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  await delay(ms, undefined, { signal }).catch(() => {});
  signal?.throwIfAborted();
}

/** `fetch` says only "fetch failed", and keeps the reason in `cause`. */
export function reasonOf(error: unknown): string {
  const cause = error instanceof TypeError ? (error.cause as NodeJS.ErrnoException | undefined) : undefined;
  return cause?.message || cause?.code || messageOf(error);
}
