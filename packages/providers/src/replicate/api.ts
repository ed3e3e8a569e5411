import type { RetryPolicy } from "../jobs/retry.js";
import { ServiceApi } from "../jobs/service-api.js";
import { httpError } from "./problem.js";
import { RateLimiter } from "./rate-limiter.js";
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

/** Replicate's HTTP API for one account. The token goes to its origin and nowhere else. */
export class Api extends ServiceApi<Settings> {
  /** Limits all requests except creates, which the engine limits itself. */
  private readonly rateLimiter: RateLimiter | undefined;

  constructor(settings: Settings) {
    super(settings);
    this.rateLimiter = settings.rateLimits ? new RateLimiter(OTHER_REQUESTS_PER_MINUTE) : undefined;
  }

  /** Sends a request once. */
  async send<T>({ method = "GET", path, body, read, idleMs }: Request<T>, signal?: AbortSignal): Promise<T> {
    const { origin, token } = this.settings;
    const json = body !== undefined && !(body instanceof FormData);
    const request = {
      method,
      headers: { authorization: `Bearer ${token}`, ...(json && { "content-type": "application/json" }) },
      body: json ? JSON.stringify(body) : (body as FormData | undefined),
      signal,
    };
    const { status, headers, text } = await this.exchange(`${origin}/v1${path}`, request, idleMs);
    if (status >= 300) throw httpError(status, headers, text.replaceAll(token, "[token]"));
    return read(JSON.parse(text));
  }

  /** Retries a request that is safe to repeat, until it is answered. */
  sendWithRetry<T>(request: Request<T>, policy: RetryPolicy): Promise<T> {
    return this.retrying(policy, async () => {
      // A request that cannot be aborted, such as a cancel, counts towards the rate limit but never waits for it.
      if (policy.signal) await this.rateLimiter?.acquire(policy.signal);
      else this.rateLimiter?.reserve();
      return this.send(request, policy.signal);
    });
  }

  protected ping(timeoutMs: number): Promise<void> {
    return this.sendWithRetry({ path: "/account", read: () => {} }, { action: "reach Replicate", timeoutMs });
  }
}
