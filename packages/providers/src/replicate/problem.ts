import { ProviderError } from "@replicate-agent/core";

/** An HTTP error from Replicate. Its code says what the engine does next. */
export class HttpError extends ProviderError {
  constructor(
    readonly status: number,
    message: string,
    details: ConstructorParameters<typeof ProviderError>[1],
  ) {
    super(message, details);
  }
}

/** Reads an error reply, whose body is usually `application/problem+json` but may be anything. */
export function httpError(status: number, headers: Pick<Headers, "get">, text: string): HttpError {
  const body = problemIn(text);
  const detail = typeof body.detail === "string" ? body.detail.trim().slice(0, 1000) : "no details";
  if (status === 401) {
    const message =
      "Replicate refused the token. Check REPLICATE_API_TOKEN against https://replicate.com/account/api-tokens.";
    return new HttpError(status, message, { code: "unauthenticated" });
  }
  const message = `Replicate answered ${status}: ${detail}`;
  if (status === 402) return new HttpError(status, message, { code: "insufficient_credit" });
  if (status === 404) return new HttpError(status, message, { code: "not_found" });
  if (status === 429) {
    const stated = [headers.get("retry-after"), body.retry_after, /~(\d+)s/.exec(detail)?.[1]];
    const seconds = stated.map((value) => Number.parseFloat(String(value))).find((value) => value >= 0);
    const retryAfterMs = seconds === undefined ? undefined : seconds * 1000;
    return new HttpError(status, message, { code: "rate_limited", retryable: true, retryAfterMs });
  }
  if (status >= 500 || status === 408)
    return new HttpError(status, message, { code: "unavailable", retryable: true });
  return new HttpError(status, message, { code: "rejected" });
}

export function isStatus(error: unknown, ...statuses: number[]): error is HttpError {
  return error instanceof HttpError && statuses.includes(error.status);
}

function problemIn(text: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(text));
  } catch {
    return {};
  }
}
