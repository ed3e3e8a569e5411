import { type ChatReply, ProviderError, type RunRequest } from "@replicate-agent/core";
import type { ChatCompletionChunk } from "openai/resources/chat/completions";
import type { Tariff } from "../token-prices/tariff.js";
import { pricedUsage } from "../token-prices/usage.js";
import { contentOf } from "./content.js";
import { MessageData, type MessageFields } from "./message-data.js";
import { type Fragment, joinToolCalls } from "./tool-calls.js";
import { tokensOf } from "./usage.js";

/** Reads a streamed reply to its end. Only a finish reason shows that it is whole. */
export async function readReply(
  chunks: AsyncIterable<Partial<ChatCompletionChunk>>,
  { model, chat, onChunk, reportProgress, reportReasoning, reportUsage, reportTruncated }: RunRequest,
  tariff: Tariff | undefined,
): Promise<ChatReply> {
  const fragments: Fragment[] = [];
  const data = new MessageData();
  let text = "";
  let refusal = "";
  let finish: string | undefined;
  let serviceTier: string | undefined;
  try {
    for await (const { choices, usage, service_tier } of chunks) {
      // Reasoning and tool calls show no text, but they are work too.
      reportProgress();
      serviceTier = service_tier ?? serviceTier;
      if (usage) reportUsage(pricedUsage({ ...tokensOf(usage), serviceTier }, tariff));
      const { delta, finish_reason } = choices?.find(({ index }) => !index) ?? {};
      const content = contentOf(delta ?? {});
      if (content.reasoning) reportReasoning?.(content.reasoning);
      if (content.text) onChunk(content.text);
      text += content.text;
      refusal += content.refusal;
      if (chat) data.add((delta ?? {}) as MessageFields);
      fragments.push(...(delta?.tool_calls ?? []));
      finish = finish_reason || finish;
    }
  } catch (error) {
    // After the finish reason only the usage can be lost, and the answer has been paid for.
    if (finish === undefined) throw error;
  }
  if (finish === undefined || finish === "error" || finish === "abort") {
    throw new ProviderError(`The reply of ${model} ended before it was finished.`, {
      code: "broken_reply",
      retryable: true,
      charged: true,
    });
  }
  if (refusal || finish === "content_filter") {
    throw new ProviderError(`${model} declined to answer: ${refusal || "a content filter stopped it."}`, {
      code: "declined",
    });
  }
  // Mistral says `model_length` when the context is full.
  if (finish === "length" || finish === "model_length") reportTruncated();
  const calls = joinToolCalls(fragments, chat?.turns.length ?? 0);
  const providerData = calls.length > 0 ? data.joined() : undefined;
  return { text, calls, ...(providerData && { providerData }) };
}
