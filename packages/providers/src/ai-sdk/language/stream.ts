import { ProviderError, type RunRequest } from "@replicate-agent/core";
import type { Tariff } from "../../token-prices/tariff.js";
import { pricedUsage } from "../../token-prices/usage.js";
import { StreamFailure } from "../errors.js";
import { quote } from "../keys.js";
import type { StreamPart } from "../spec.js";
import { showWarnings } from "../warnings.js";
import { Reply } from "./reply.js";
import { tokensOf } from "./tokens.js";

type Finish = Extract<StreamPart, { type: "finish" }>;

/** These parts do not show that the model is working. A service can still refuse the call for free after them. */
const NOT_WORK = ["stream-start", "response-metadata", "custom", "ping", "raw", "error", "finish"];

/** Reads a streamed reply to its end. Only a finish reason, with no error before it, shows that the reply is whole. */
export async function readStream(
  stream: ReadableStream<{ readonly type: string }>,
  request: RunRequest,
  tariff: Tariff | undefined,
): Promise<Reply> {
  const reply = new Reply();
  const errors: unknown[] = [];
  let finish: Finish | undefined;
  let hasBegun = false;
  try {
    // An error part does not end the loop, because the usage can still follow it.
    for await (const part of stream as ReadableStream<StreamPart>) {
      if (!NOT_WORK.includes(part.type)) {
        hasBegun = true;
        request.reportProgress();
      }
      reply.add(part);
      if (part.type === "stream-start") showWarnings(request, part.warnings);
      if (part.type === "text-delta" && part.delta) request.onChunk(part.delta);
      if (part.type === "reasoning-delta" && part.delta) request.reportReasoning?.(part.delta);
      if (part.type === "error" && !finish) errors.push(part.error);
      if (part.type === "finish") finish = part;
    }
  } catch (error) {
    // After the finish nothing can be lost, and the answer has been paid for.
    if (!finish) errors.push(error);
  }

  const tokens = finish && tokensOf(finish, request, reply);
  if (tokens && (tokens.input || tokens.output)) {
    hasBegun = true;
    request.reportUsage(pricedUsage(tokens, tariff));
  }
  if (errors.length > 0) throw new StreamFailure(errors[0], hasBegun);
  assertAnswered(finish, reply, request.model);
  if (finish?.finishReason.unified === "length") request.reportTruncated();
  return reply;
}

function assertAnswered(finish: Finish | undefined, { text }: Reply, model: string): void {
  const { unified = "interrupted", raw } = finish?.finishReason ?? {};
  if (unified === "content-filter") {
    const reason = text.trim() === "" ? "a content filter stopped it." : quote(text);
    throw new ProviderError(`${model} declined to answer: ${reason}`, { code: "declined", charged: true });
  }
  // In version 3, a stream that just stops finishes as "other", with no reason from the service.
  if (unified === "interrupted" || unified === "error" || (unified === "other" && !raw)) {
    throw new ProviderError(
      `The reply of ${model} ended before it was finished${raw ? ` (${quote(raw)})` : ""}.`,
      {
        code: "broken_reply",
        retryable: true,
        charged: true,
      },
    );
  }
}
