import type { TextReply } from "../http/fetch.js";
import type { HttpError } from "../jobs/http-error.js";
import type { RetryPolicy } from "../jobs/retry.js";
import { ServiceApi } from "../jobs/service-api.js";
import { httpError } from "./problem.js";
import {
  type FalOptions,
  keyVariableOf,
  requireKey,
  resolveSettings,
  type Service,
  type Settings,
} from "./settings.js";

export interface Request {
  readonly service: Service;
  readonly method?: "GET" | "POST" | "PUT";
  readonly path: string;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: object;
  readonly idleMs?: number;
}

export interface JsonRequest<T> extends Request {
  /** Throws if the reply is not what it should be, which counts as no answer. */
  readonly read: (json: unknown) => T;
}

/** fal's HTTP API for one account. The key goes to the origins in the settings and nowhere else. */
export class Api extends ServiceApi<Settings> {
  constructor(private readonly options: FalOptions) {
    super(resolveSettings(options));
  }

  /** Throws `unauthenticated` if there is no key. */
  assertKey(): void {
    requireKey(this.options);
  }

  /** Sends a request once, and gives its reply whatever the status. An error's body never holds the key. */
  async reply(
    { service, method = "GET", path, headers, body, idleMs }: Request,
    signal?: AbortSignal,
  ): Promise<TextReply> {
    const key = requireKey(this.options);
    const request = {
      method,
      headers: {
        ...headers,
        authorization: `Key ${key}`,
        ...(body && { "content-type": "application/json" }),
      },
      body: body && JSON.stringify(body),
      signal,
    };
    const reply = await this.exchange(this.settings.origins[service] + path, request, idleMs);
    return reply.status >= 300 ? { ...reply, text: reply.text.replaceAll(key, "[token]") } : reply;
  }

  /** Sends a request once, and throws unless it succeeds. */
  async send<T>(request: JsonRequest<T>, signal?: AbortSignal): Promise<T> {
    const reply = await this.reply(request, signal);
    if (reply.status >= 300) throw this.errorOf(reply);
    return request.read(JSON.parse(reply.text));
  }

  /** Retries a request that is safe to repeat, until it is answered. */
  sendWithRetry<T>(request: JsonRequest<T>, policy: RetryPolicy): Promise<T> {
    return this.retrying(policy, () => this.send(request, policy.signal));
  }

  errorOf(reply: TextReply): HttpError {
    return httpError(reply, keyVariableOf(this.options));
  }

  protected ping(timeoutMs: number): Promise<void> {
    return this.sendWithRetry(
      { service: "platform", path: "/v1/models?limit=1", read: () => {} },
      { action: "reach fal", timeoutMs },
    );
  }
}
