import { compact, isPlainObject, type JobResult, type Usage } from "@replicate-agent/core";
import type { TextReply } from "../http/fetch.js";
import type { Job } from "./endpoint.js";
import { problemOf } from "./problem.js";
import type { Status } from "./replies.js";

/** Seconds for which the queue keeps a result, if the account does not store payloads. */
export const RETENTION: number = 3600;
/** fal promises to keep a file for at least this long. */
export const FILE_LIFETIME_MS: number = 7 * 24 * 3600 * 1000;
/** Stands for an output that fal has deleted. */
export const REMOVED: symbol = Symbol("removed");

/** The types of error by which a model says that it will not work on this content. */
const REFUSALS = ["content_policy_violation", "no_media_generated"];

export function usageOf({ headers }: TextReply, status: Status | undefined): Usage {
  const amount = (value: unknown): number | undefined => {
    const number = Number.parseFloat(String(value));
    return Number.isFinite(number) && number >= 0 ? number : undefined;
  };
  return compact({
    units: amount(headers.get("x-fal-billable-units")),
    seconds: amount(status?.metrics?.inference_time),
  });
}

/**
 * Gives the result of a request that answered 200. A picture that the safety checker flags is a black frame, and is billed
 * like any other. Such pictures are left out, and if there is no other the request counts as declined.
 */
export function successOf(job: Job, output: unknown, usage: Usage, clockSkewMs: number): JobResult {
  const expiresAt = job.sentAt - clockSkewMs + FILE_LIFETIME_MS;
  const fields = isPlainObject(output) ? output : {};
  const flags = [fields.has_nsfw_concepts].flat();
  if (!flags.includes(true)) return { status: "succeeded", output, usage, expiresAt };

  const pictures = Array.isArray(fields.images) ? fields.images : [];
  const billed = { ...usage, outputs: Math.max(pictures.length, 1) };
  const images = Array.isArray(fields.has_nsfw_concepts)
    ? pictures.filter((_, index) => flags[index] !== true)
    : [];
  if (images.length > 0) {
    const notice = `fal's safety checker blacked out ${pictures.length - images.length} of ${pictures.length} pictures. They are billed, and left out.`;
    return { status: "succeeded", output: { ...fields, images }, usage: billed, expiresAt, notice };
  }
  const message = `Request ${job.id} was declined: fal's safety checker flagged its output and blacked it out.`;
  return {
    status: "failed",
    usage: billed,
    charged: true,
    error: { code: "declined", message, retryable: false, declined: true },
  };
}

export function failureOf(
  { id }: Job,
  reply: TextReply,
  usage: Usage,
  status: Status | undefined,
): JobResult {
  const problem = problemOf(reply.text);
  const types = [...problem.types, status?.error_type, reply.headers.get("x-fal-error-type")];
  const reason =
    problem.reason ?? (typeof status?.error === "string" ? status.error : `fal answered ${reply.status}`);
  // A 5xx is free. Any other ending may be billed if a runner had begun, unless fal reports no units for it.
  const charged = usage.units === undefined ? reply.status < 500 : usage.units > 0;

  if (reply.status === 499 || types.includes("client_cancelled")) {
    const error = { code: "request_canceled", message: `Request ${id} was canceled.`, retryable: false };
    return { status: "canceled", usage, charged, error };
  }
  const error = REFUSALS.some((type) => types.includes(type))
    ? { code: "declined", message: `Request ${id} was declined: ${reason}`, retryable: false, declined: true }
    : { code: "request_failed", message: `Request ${id} failed: ${reason}`, retryable: isRetryable(reply) };
  return { status: "failed", usage, charged, error };
}

/** fal's hint has had two names. */
function isRetryable({ status, headers }: TextReply): boolean {
  const hint = headers.get("x-fal-needs-retry") ?? headers.get("x-fal-retryable");
  return hint === null ? status >= 500 : /^(1|true)$/i.test(hint);
}
