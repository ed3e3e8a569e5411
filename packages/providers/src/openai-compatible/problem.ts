import { ProviderError, ReplicateAgentError } from "@replicate-agent/core";
import type { APIError } from "openai";
import { rootMessageOf, wasNeverSent } from "../http/errors.js";
import type { Settings } from "./settings.js";
import { classifyStatus, isRefusal, type Problem } from "./status.js";

type ExtraDetails = Partial<Pick<ProviderError, "retryAfterMs" | "charged">>;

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
  const { code, retryable, retryAfterMs } = classifyStatus({ ...problem, status });
  return error(`answered ${status}: ${detail}`, code, retryable, { retryAfterMs });
}
