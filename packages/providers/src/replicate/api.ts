import { text as readAll } from "node:stream/consumers";
import { ProviderError } from "@replicate-agent/core";
import { httpFetch } from "../http/fetch.js";
import { MinuteLimit } from "./minute-limit.js";
import { IdleDeadline, type Patience, persist, sleep } from "./patience.js";
import { httpError } from "./problem.js";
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

const OTHERS_A_MINUTE = 3000;

/**
 * Each prediction has one poll that is not paced. With 2,000 a minute for the rest, polls alone never use up the
 * account's minute, and there is still room for uploads and cancels.
 */
const MS_PER_POLL = 30;
const POLL_BURST = 200;
const CLOCK_JUMP_MS = 500;
const CLOCK_PATIENCE_MS = 30_000;

/** Replicate's HTTP API for one account. The token goes to its origin and nowhere else. */
export class Api {
  /** How far the server's clock was ahead of ours at its last reply, to about a second. */
  clockSkewMs = 0;
  /** How far our clock was then from the monotonic one. If that changes, ours was corrected or the machine slept. */
  private ownOffsetMs = Number.NaN;
  private throttledUntil = 0;
  private pollsBookedUntil = 0;
  /** For all but creates, whose limit the engine keeps. */
  private readonly limit: MinuteLimit | undefined;

  constructor(readonly settings: Settings) {
    this.limit = settings.rateLimits ? new MinuteLimit(OTHERS_A_MINUTE) : undefined;
  }

  /** Sends a request once. */
  async send<T>({ method = "GET", path, body, read, idleMs }: Request<T>, signal?: AbortSignal): Promise<T> {
    const { origin, token } = this.settings;
    const json = body !== undefined && !(body instanceof FormData);
    const deadline = new IdleDeadline(idleMs ?? this.settings.idleMs, signal);
    try {
      const response = await httpFetch(`${origin}/v1${path}`, {
        method,
        headers: { authorization: `Bearer ${token}`, ...(json && { "content-type": "application/json" }) },
        body: json ? JSON.stringify(body) : (body as FormData | undefined),
        signal: deadline.signal,
      });
      this.clockSkewMs = Date.parse(response.headers.get("date") ?? "") - Date.now() || 0;
      this.ownOffsetMs = Date.now() - performance.now();
      const text = await readAll(deadline.watch(response.body));
      if (!response.ok) throw httpError(response.status, response.headers, text.replaceAll(token, "[token]"));
      return read(JSON.parse(text));
    } finally {
      deadline.end();
    }
  }

  /** Sends a request that is safe to repeat until it is answered. A 429 holds back all such requests. */
  ask<T>(request: Request<T>, patience: Patience): Promise<T> {
    return persist(patience, async () => {
      const wait = this.throttledUntil - Date.now();
      if (wait > 0) await sleep(wait, patience.signal);
      // What cannot be aborted, such as a cancel, is counted but never kept waiting.
      if (patience.signal) await this.limit?.turn(patience.signal);
      else this.limit?.book();
      try {
        return await this.send(request, patience.signal);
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
      await this.ask(
        { path: "/account", read: () => {} },
        { what: "reach Replicate", forMs: Math.min(CLOCK_PATIENCE_MS, this.settings.patienceMs) },
      );
    return Date.now() + this.clockSkewMs;
  }

  /** Waits until one more poll fits the account's limit, however many predictions are in flight. */
  async pollTurn(signal: AbortSignal): Promise<void> {
    const now = Date.now();
    this.pollsBookedUntil = Math.max(this.pollsBookedUntil, now - POLL_BURST * MS_PER_POLL) + MS_PER_POLL;
    if (this.pollsBookedUntil > now) await sleep(this.pollsBookedUntil - now, signal);
  }
}
