import { STATUS_CODES } from "node:http";
import { bytesReply, jsonReply, type Reply } from "../server/reply.js";
import type { InvalidField } from "./input-check.js";

export function problem(status: number, detail: string): Reply {
  return jsonReply(status, { title: STATUS_CODES[status], detail, status });
}

export function invalid(fields: InvalidField[]): Reply {
  return jsonReply(422, {
    title: "Input validation failed",
    detail: fields.map(({ field, description }) => `- ${field}: ${description}\n`).join(""),
    status: 422,
    invalid_fields: fields,
  });
}

export function throttled(seconds: number): Reply {
  const detail = `Request was throttled. Your rate limit resets in ~${seconds}s.`;
  return jsonReply(429, { detail, status: 429, retry_after: seconds });
}

/** What Replicate, or the proxy in front of it, typically sends with this status. */
export function typicalProblem(status: number): Reply {
  switch (status) {
    case 401:
      return jsonReply(status, {
        title: "Unauthenticated",
        detail: "The token is missing or wrong.",
        status,
      });
    case 402:
      return jsonReply(status, {
        title: "Insufficient credit",
        detail: "The account has no credit.",
        status,
      });
    case 404:
      return jsonReply(status, { detail: "Not found.", status });
    case 413:
      return problem(status, "A file must be smaller than 100 MB.");
    case 422:
      return invalid([{ type: "invalid", field: "input", description: "The input is not valid" }]);
    case 429:
      return throttled(1);
    case 502:
      return bytesReply(status, "text/html", "<html><body><h1>502 Bad Gateway</h1></body></html>");
    default:
      return problem(status, `The request ended with status ${status}.`);
  }
}
