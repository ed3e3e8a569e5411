import { setTimeout as delay } from "node:timers/promises";
import { messageOf, ProviderError, ReplicateAgentError } from "@replicate-agent/core";

export interface Patience {
  /** What is being tried, in words that follow "Could not". */
  readonly what: string;
  /** How long to go on without an answer, in milliseconds. */
  readonly forMs: number;
  readonly signal?: AbortSignal | undefined;
}

const LONGEST_BACKOFF_MS = 10_000;
/** A rate limit is an answer, and is waited out for this long however short the patience. */
const THROTTLED_MS = 120_000;

/** Repeats a request that creates nothing until it is answered. Gives up with `unreachable`. */
export async function persist<T>({ what, forMs, signal }: Patience, attempt: () => Promise<T>): Promise<T> {
  const startedAt = Date.now();
  for (let backoff = 100; ; backoff = Math.min(backoff * 2, LONGEST_BACKOFF_MS)) {
    try {
      return await attempt();
    } catch (error) {
      signal?.throwIfAborted();
      if (ReplicateAgentError.isInstance(error) && !error.retryable) throw error;
      const stated = error instanceof ProviderError ? error.retryAfterMs : undefined;
      const left = startedAt + (stated === undefined ? forMs : Math.max(forMs, THROTTLED_MS)) - Date.now();
      if (left <= 0) {
        throw new ProviderError(`Could not ${what}: ${reasonOf(error)}`, {
          code: "unreachable",
          retryable: true,
          cause: error,
        });
      }
      await sleep(Math.min(left, Math.max(stated ?? 0, backoff * (0.5 + Math.random() / 2))), signal);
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

/** A signal that aborts with its parent, or when nothing has happened for a while. */
export class IdleDeadline {
  private readonly controller = new AbortController();
  private readonly timer: NodeJS.Timeout;
  readonly signal: AbortSignal = this.controller.signal;

  constructor(
    ms: number,
    private readonly parent?: AbortSignal,
  ) {
    parent?.throwIfAborted();
    parent?.addEventListener("abort", this.end);
    this.timer = setTimeout(() => this.controller.abort(new Error(`nothing arrived for ${ms / 1000} s`)), ms);
  }

  /** Passes a body on, counting each chunk as a sign of life. */
  async *watch(body: AsyncIterable<Uint8Array> | null): AsyncGenerator<Uint8Array> {
    for await (const chunk of body ?? []) {
      this.timer.refresh();
      yield chunk;
    }
  }

  /** Also closes a connection whose body was not read. */
  readonly end = (): void => {
    clearTimeout(this.timer);
    this.parent?.removeEventListener("abort", this.end);
    this.controller.abort(this.parent?.reason);
  };
}
