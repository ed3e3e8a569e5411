import type { ChatCompletionCreateParamsStreaming as RequestBody } from "openai/resources/chat/completions";
import { problemOf } from "./problem.js";

/**
 * Sends a request, and sends it again with `max_completion_tokens` if the server refuses `max_tokens` and names that
 * instead. The refused request cost nothing. Other servers would ignore the newer name, and so have no limit.
 * `renamed` remembers the models that want it.
 */
export async function sendWithTokenLimit<T>(
  body: RequestBody,
  renamed: Set<string>,
  send: (body: RequestBody) => Promise<T>,
): Promise<T> {
  const { max_tokens: limit, ...rest } = body;
  if (limit === undefined) return send(body);
  if (!renamed.has(body.model)) {
    try {
      return await send(body);
    } catch (error) {
      if (!asksForNewerName(error)) throw error;
      renamed.add(body.model);
    }
  }
  return send({ max_completion_tokens: limit, ...rest });
}

/** A limit that is only too large is refused in words that name both fields too. */
function asksForNewerName(error: unknown): boolean {
  const { status, detail = "" } = problemOf(error) ?? {};
  const isRefused = status === 400 || status === 422;
  return isRefused && detail.includes("max_completion_tokens") && /support|instead|deprecated/i.test(detail);
}
