import { ProviderError, ReplicateAgentError } from "@replicate-agent/core";
import type { APIError } from "openai";
import { rootMessageOf, wasNeverSent } from "../http/errors.js";
import type { Settings } from "./settings.js";

/** What a server said went wrong. */
export interface Problem {
  /** Absent if the server reported the problem in the middle of a stream. */
  readonly status: number | undefined;
  readonly headers: Headers | undefined;
  /** The body's `code` and `type`. */
  readonly kinds: readonly unknown[];
  readonly detail: string;
}

type ExtraDetails = Partial<Pick<ProviderError, "retryAfterMs" | "charged">>;

const QUOTA_KINDS: readonly unknown[] = [
  "insufficient_quota",
  "billing_hard_limit_reached",
  "budget_exceeded",
  "exceeded_current_quota_error",
];
const MAX_DETAIL_LENGTH = 500;

/** Gives `undefined` for an error that is not the server's answer, such as a lost connection. */
export function problemOf(thrown: unknown): Problem | undefined {
  const { status, headers, error } = Object(thrown) as Partial<APIError>;
  if (error === undefined) return undefined;
  const { code, type, message, detail } = Object(error);
  const explanation = message ?? detail ?? error;
  return {
    status,
    headers,
    kinds: [code, type],
    detail: typeof explanation === "string" ? explanation : JSON.stringify(explanation),
  };
}

/**
 * Converts an error of the OpenAI client to one whose code tells the engine what to do. The result has no `cause`,
 * because the original error could contain the key.
 */
export function providerError(thrown: unknown, { name, baseUrl, key }: Settings): ReplicateAgentError {
  if (ReplicateAgentError.isInstance(thrown)) return thrown;
  const quote = (text: string): string =>
    (key === undefined ? text : text.replaceAll(key, "[key]")).trim().slice(0, MAX_DETAIL_LENGTH) ||
    "no details";
  const error = (what: string, code: string, retryable = false, more?: ExtraDetails): ProviderError =>
    new ProviderError(`Provider "${name}" at ${baseUrl} ${what}`, { code, retryable, ...more });

  if (thrown instanceof SyntaxError)
    return error("sent a reply that is not JSON.", "broken_reply", true, { charged: true });
  const problem = problemOf(thrown);
  if (!problem) {
    const charged = !wasNeverSent(thrown);
    return error(`gave no whole answer: ${quote(rootMessageOf(thrown))}`, "no_answer", true, { charged });
  }
  const { status, headers, kinds } = problem;
  const detail = quote(problem.detail);
  // An error in the middle of a stream comes after work has begun, so its code must not say that nothing was started.
  if (status === undefined) return error(`broke off: ${detail}`, "broken_reply", !kinds.some(isRefusal));
  if (status < 400) {
    const target = quote(headers?.get("location") ?? "");
    return error(`answered with a redirect (${target}), which is never followed.`, "redirected");
  }
  // The text of a 401 often quotes part of the key.
  if (status === 401)
    return error(key === undefined ? "needs a key." : "refused the key.", "unauthenticated");
  const answered = `answered ${status}: ${detail}`;
  if (status === 402 || kinds.some((kind) => QUOTA_KINDS.includes(kind)))
    return error(answered, "insufficient_credit");
  if (status === 429 && isTooLarge(problem.detail)) return error(answered, "rejected");
  if (status === 429) return error(answered, "rate_limited", true, { retryAfterMs: retryAfterMsOf(headers) });
  if (status === 404) return error(answered, "not_found");
  return isRefusal(status) ? error(answered, "rejected") : error(answered, "unavailable", true);
}

/** Whether a single request exceeds an entire rate limit, so that waiting cannot help. Only the message shows this. */
function isTooLarge(detail: string): boolean {
  const [, limit, requested] = /\bLimit:? (\d+),.*\bRequested:? ~?(\d+)/i.exec(detail) ?? [];
  return /request (is )?too large/i.test(detail) || Number(requested) > Number(limit);
}

/** Whether a status says that the same request would be refused again. */
function isRefusal(status: unknown): boolean {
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
