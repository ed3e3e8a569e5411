import { isPlainObject } from "@replicate-agent/core";
import type { TextReply } from "../http/fetch.js";
import { errorForStatus, HttpError, problemIn } from "../jobs/http-error.js";
import { KEYS_PAGE } from "./settings.js";

/** fal answers 403 both to an account with no credit and to a key with no permission, and only the words differ. */
const NO_CREDIT = /user is locked|exhausted balance|spending limit/i;
const MAX_REASON_LENGTH = 1000;

/** What an error's body says, in whichever of fal's several forms it comes. */
export interface Problem {
  /** It leaves out the `input` of each item, which repeats what was sent. */
  readonly reason: string | undefined;
  /** Names such as `content_policy_violation` and `runner_disconnected`. */
  readonly types: readonly string[];
  /** The body has a form that only a job's stored failure has. */
  readonly isOfJob: boolean;
}

export function problemOf(text: string): Problem {
  const { detail, error, error_type, type } = problemIn(text);
  const items = Array.isArray(detail) ? detail.filter(isPlainObject) : [];
  const reasons = [items.map(describeItem).join("; "), detail, isPlainObject(error) ? error.message : error];
  return {
    reason: reasons.find(isText)?.trim().slice(0, MAX_REASON_LENGTH),
    types: [error_type, type, ...items.map((item) => item.type)].filter(isText),
    isOfJob: Array.isArray(detail) || isText(error_type),
  };
}

/** @param keyVariable Where the key came from, if it came from the environment. */
export function httpError({ status, headers, text }: TextReply, keyVariable?: string): HttpError {
  const { reason = "no details", types } = problemOf(text);
  const message = `fal answered ${status}: ${reason}`;
  if (status === 402 || (status === 403 && NO_CREDIT.test(reason)))
    return new HttpError(status, message, { code: "insufficient_credit" });
  if (status === 401 || (status === 403 && types.includes("rejected_key"))) {
    const advice = `fal refused the key. Check ${keyVariable ?? "it"} against ${KEYS_PAGE}.`;
    return new HttpError(status, advice, { code: "unauthenticated" });
  }
  return errorForStatus(status, message, [headers.get("retry-after")]);
}

function describeItem({ loc, msg, type }: Record<string, unknown>): string {
  const path = Array.isArray(loc) ? loc.slice(loc[0] === "body" ? 1 : 0).join(".") : "";
  return [path, msg ?? type].filter(isText).join(": ");
}

function isText(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}
