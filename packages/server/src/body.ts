import { text } from "node:stream/consumers";
import { messageOf } from "@replicate-agent/engine";
import { LIMITS } from "./limits.js";
import { refusal } from "./problems.js";

/** Gives a request's body piece by piece. It refuses one that is too large as soon as that is known. */
export function limitedBody(request: Request, maxBytes: number, what: string): AsyncGenerator<Uint8Array> {
  const tooLarge = (): Error => refusal("too_large", `${what} may have at most ${maxBytes} bytes.`);
  if (Number(request.headers.get("content-length")) > maxBytes) throw tooLarge();

  async function* pieces(): AsyncGenerator<Uint8Array> {
    let bytes = 0;
    try {
      // Canceling the body would close the connection before the refusal has been sent.
      for await (const piece of request.body?.values({ preventCancel: true }) ?? []) {
        bytes += piece.length;
        if (bytes > maxBytes) break;
        yield piece;
      }
    } catch (cause) {
      throw refusal("invalid_request", `The request's body broke off: ${messageOf(cause)}`);
    }
    if (bytes > maxBytes) throw tooLarge();
  }
  return pieces();
}

export async function readJson(request: Request): Promise<unknown> {
  const body = await text(limitedBody(request, LIMITS.bodyBytes, "A JSON body"));
  if (body.trim() === "") return {};
  if (!/^application\/([\w.-]+\+)?json\b/i.test(request.headers.get("content-type") ?? ""))
    throw refusal("unsupported_type", 'The body must be JSON, sent with "Content-Type: application/json".');
  try {
    return JSON.parse(body);
  } catch (cause) {
    throw refusal("invalid_request", `The request's body is not JSON: ${messageOf(cause)}`);
  }
}
