import { isRecord } from "@replicate-agent/core";
import { type Classification, classifyStatus, type Problem } from "../openai-compatible/status.js";

// ElevenLabs answers 401 for an exhausted quota, and Google answers 400 for a wrong key, so the status is not enough.
const NO_CREDIT: readonly unknown[] = ["insufficient_quota", "quota_exceeded", "billing_error"];
const BAD_KEY: readonly unknown[] = ["API_KEY_INVALID", "invalid_api_key", "authentication_error"];
const FILTERED: readonly unknown[] = ["moderation_blocked", "content_policy_violation", "content_filter"];
const RATE_LIMITED: readonly unknown[] = ["rate_limit_exceeded", "rate_limit_error"];

export interface ServiceProblem extends Problem {
  /** The wait that Google asks for in the body of a 429. */
  readonly retryAfterMs: number | undefined;
}

/** Reads what a service said from an `APICallError`, or from the error part of a stream, whose shape varies. */
export function problemOf(thrown: unknown): ServiceProblem {
  const { statusCode, responseHeaders, responseBody, message } = Object(thrown);
  const body = Object([typeof responseBody === "string" ? parsed(responseBody) : thrown].flat()[0]);
  const inner = body.error ?? body.detail ?? body.response?.error ?? body;
  const { code, type, status, details, message: said } = Object(inner);
  const reasons = [details].flat().filter(isRecord);
  const delay = reasons
    .map(({ retryDelay }) => Number.parseFloat(String(retryDelay)))
    .find((seconds) => seconds >= 0);
  return {
    status: typeof statusCode === "number" ? statusCode : undefined,
    headers: new Headers(responseHeaders),
    kinds: [code, type, status, ...reasons.map(({ reason }) => reason)],
    // A body with no message is not quoted, because a validation error often repeats the request.
    detail: [said, inner, message].find((text) => typeof text === "string" && text !== "") ?? "",
    retryAfterMs: delay === undefined ? undefined : delay * 1000,
  };
}

/** Gives nothing if the problem has neither an error status nor a kind that is known. */
export function classify(problem: ServiceProblem): Classification | undefined {
  const isOneOf = (kinds: readonly unknown[]): boolean => problem.kinds.some((kind) => kinds.includes(kind));
  const status = problem.status ?? (isOneOf(RATE_LIMITED) ? 429 : undefined);
  // When an account has no credit, Anthropic answers a plain 400 and Google a 429, and only the message shows it.
  if (
    isOneOf(NO_CREDIT) ||
    (status !== undefined && /credit balance is too low|credits are depleted/i.test(problem.detail))
  )
    return { code: "insufficient_credit", retryable: false };
  if (status === 401 || isOneOf(BAD_KEY) || /^API key not valid/.test(problem.detail))
    return { code: "unauthenticated", retryable: false };
  if (isOneOf(FILTERED)) return { code: "declined", retryable: false };
  if (status === undefined || status < 400) return undefined;
  const found = classifyStatus({ ...problem, status });
  return { ...found, retryAfterMs: found.retryAfterMs ?? problem.retryAfterMs };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
