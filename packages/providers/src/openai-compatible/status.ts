import type { ProviderErrorCode } from "@replicate-agent/core";

/** What a server said went wrong. */
export interface Problem {
  /** Absent if the server reported the problem in the middle of a stream. */
  readonly status: number | undefined;
  readonly headers: Headers | undefined;
  /** The body's `code` and `type`. */
  readonly kinds: readonly unknown[];
  readonly detail: string;
}

export interface Classification {
  readonly code: ProviderErrorCode;
  readonly retryable: boolean;
  readonly retryAfterMs?: number | undefined;
}

const QUOTA_KINDS: readonly unknown[] = [
  "insufficient_quota",
  "billing_hard_limit_reached",
  "budget_exceeded",
  "exceeded_current_quota_error",
];

/** Decides what the engine should do about an error status. The caller deals with a refused key first. */
export function classifyStatus({
  status,
  headers,
  kinds,
  detail,
}: Problem & { status: number }): Classification {
  if (status === 402 || kinds.some((kind) => QUOTA_KINDS.includes(kind)))
    return { code: "insufficient_credit", retryable: false };
  if (status === 429 && isTooLarge(detail)) return { code: "rejected", retryable: false };
  if (status === 429) return { code: "rate_limited", retryable: true, retryAfterMs: retryAfterMsOf(headers) };
  if (status === 404) return { code: "not_found", retryable: false };
  return isRefusal(status)
    ? { code: "rejected", retryable: false }
    : { code: "unavailable", retryable: true };
}

/** Whether a single request exceeds an entire rate limit, so that waiting cannot help. Only the message shows this. */
function isTooLarge(detail: string): boolean {
  const [, limit, requested] = /\bLimit:? (\d+),.*\bRequested:? ~?(\d+)/i.exec(detail) ?? [];
  return /request (is )?too large/i.test(detail) || Number(requested) > Number(limit);
}

/** Whether a status says that the same request would be refused again. */
export function isRefusal(status: unknown): boolean {
  return typeof status === "number" && status >= 400 && status < 500 && ![408, 409, 429].includes(status);
}

function retryAfterMsOf(headers: Headers | undefined): number | undefined {
  const after = headers?.get("retry-after") || undefined;
  return [
    Number(headers?.get("retry-after-ms") || undefined),
    Number(after) * 1000,
    Math.max(0, Date.parse(after ?? "") - Date.now()),
  ].find((ms) => ms >= 0);
}
