import { ProviderError } from "@replicate-agent/core";

/** An HTTP error from a service. Its code says what the engine does next. */
export class HttpError extends ProviderError {
  constructor(
    readonly status: number,
    message: string,
    details: ConstructorParameters<typeof ProviderError>[1],
  ) {
    super(message, details);
  }
}

/**
 * Classifies a status by what it means on any server.
 *
 * @param retryAfter The places where a 429 may state the seconds to wait. The first that holds a number is used.
 */
export function errorForStatus(status: number, message: string, retryAfter: readonly unknown[]): HttpError {
  if (status === 404) return new HttpError(status, message, { code: "not_found" });
  if (status === 429) {
    const seconds = retryAfter.map((value) => Number.parseFloat(String(value))).find((value) => value >= 0);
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

/** Gives the fields of an error reply, or none if its body is not a JSON object. */
export function problemIn(text: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(text));
  } catch {
    return {};
  }
}
