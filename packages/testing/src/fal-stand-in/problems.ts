import { bytesReply, type Reply } from "../server/reply.js";

/** Unlike Replicate, fal gives its errors the plain JSON media type. */
export function jsonReply(status: number, value: unknown): Reply {
  return bytesReply(status, "application/json", JSON.stringify(value));
}

/** An error of the platform API, which has another form than the queue's. */
export function platformProblem(status: number, type: string, message: string): Reply {
  return jsonReply(status, { error: { type, message } });
}

/** What fal, or the proxy in front of it, typically sends with this status. */
export function typicalProblem(status: number): Reply {
  switch (status) {
    case 401:
      return jsonReply(status, { detail: "The key is missing or wrong." });
    case 403:
      return jsonReply(status, { detail: "User is locked. Reason: Exhausted balance." });
    case 429:
      return jsonReply(status, { request_id: null, error: "Too many requests are waiting." });
    case 502:
      return bytesReply(status, "text/html", "<html><body><h1>502 Bad Gateway</h1>nginx</body></html>");
    default:
      return jsonReply(status, { detail: `The request ended with status ${status}.` });
  }
}
