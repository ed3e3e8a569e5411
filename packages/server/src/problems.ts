import { STATUS_CODES } from "node:http";
import { errorInfo, ProviderError, ReplicateAgentError, StoreError } from "@replicate-agent/engine";
import { isExpected } from "@replicate-agent/engine/internal";
import type { Problem } from "./schemas/common.js";

const STATUS_OF_CODE: Readonly<Record<string, number>> = {
  invalid_request: 400,
  token_required: 401,
  forbidden: 403,
  foreign_host: 403,
  foreign_origin: 403,
  link_limit: 403,
  not_found: 404,
  unknown_run: 404,
  unknown_batch: 404,
  unknown_link: 404,
  unknown_workflow: 404,
  key_conflict: 409,
  question_closed: 409,
  run_held: 409,
  definitions_changed: 409,
  batch_held: 409,
  row_replaced: 409,
  wrong_mode: 409,
  too_large: 413,
  unsupported_type: 415,
  bad_range: 416,
  shutting_down: 503,
};

/** An error of the API's own. Its code must be in the table above, or it is taken for a refusal by the check. */
export function refusal(code: string, message: string): ReplicateAgentError {
  return new ReplicateAgentError(message, { code });
}

/** Describes an error as RFC 9457 does. The message of a bug is kept from the caller, since it may hold anything. */
export function problemOf(error: unknown): Problem {
  const { code, message, retryable } = isExpected(error)
    ? { ...errorInfo(error, "expression_error"), retryable: "retryable" in error && error.retryable }
    : { code: "internal_error", message: "The server met an error, which is in its log.", retryable: true };
  const status = statusOf(error, code);
  const title = STATUS_CODES[status] as string;
  return {
    type: "about:blank",
    title,
    status,
    code,
    detail: message,
    retryable: retryable || code === "run_held",
  };
}

export function problemResponse(problem: Problem, headers: Record<string, string> = {}): Response {
  const { status } = problem;
  return Response.json(problem, {
    status,
    headers: {
      "content-type": "application/problem+json",
      ...(status === 401 && { "www-authenticate": "Bearer" }),
      // The rest of a body that is too large is not read, so its connection cannot be used again.
      ...(status === 413 && { connection: "close" }),
      ...headers,
    },
  });
}

function statusOf(error: unknown, code: string): number {
  if (!isExpected(error)) return 500;
  if (Object.hasOwn(STATUS_OF_CODE, code)) return STATUS_OF_CODE[code] as number;
  if (error instanceof StoreError) return 503;
  return error instanceof ProviderError && code !== "unknown_model" ? 502 : 422;
}
