import type { ChatCompletionCreateParamsStreaming as RequestBody } from "openai/resources/chat/completions";
import { problemOf } from "./problem.js";

/**
 * Sends a request. If the server refuses `max_tokens` and asks for `max_completion_tokens`, sends the request again
 * with that name; the refused request cost nothing. The newer name is not sent first, because other servers would
 * ignore it and apply no limit. `modelsWithNewLimitName` remembers the models that need the newer name.
 */
export async function sendWithTokenLimit<T>(
  body: RequestBody,
  modelsWithNewLimitName: Set<string>,
  send: (body: RequestBody) => Promise<T>,
): Promise<T> {
  const { max_tokens: limit, ...rest } = body;
  if (limit === undefined) return send(body);
  if (!modelsWithNewLimitName.has(body.model)) {
    try {
      return await send(body);
    } catch (error) {
      if (!asksForNewerName(error)) throw error;
      modelsWithNewLimitName.add(body.model);
    }
  }
  return send({ max_completion_tokens: limit, ...rest });
}

/** The error for a limit that is too large can also name both fields, so the wording is checked as well. */
function asksForNewerName(error: unknown): boolean {
  const { status, detail = "" } = problemOf(error) ?? {};
  const isRefused = status === 400 || status === 422;
  return isRefused && detail.includes("max_completion_tokens") && /support|instead|deprecated/i.test(detail);
}
