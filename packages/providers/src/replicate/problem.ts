import { errorForStatus, HttpError, problemIn } from "../jobs/http-error.js";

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
  return errorForStatus(status, message, [
    headers.get("retry-after"),
    body.retry_after,
    /~(\d+)s/.exec(detail)?.[1],
  ]);
}
