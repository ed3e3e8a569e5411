import { type ChatReply, isRecord } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import type { Journal } from "../../journal/journal.js";
import type { CallEnded, ReplyDetails } from "../../journal/records.js";
import { detailsOf } from "../../journal/reply-details.js";
import { splitReasoning } from "./split-reasoning.js";

/** A model's answer, with what is kept beside it. */
export interface Reply extends ReplyDetails {
  readonly value: unknown;
}

/** Splits a model's output into its answer and its details. `isChat` says that the model was offered tools. */
export function replyOf(output: unknown, reported: ReplyDetails, isChat: boolean = false): Reply {
  const chat = isChat && isChatReply(output) ? output : undefined;
  const text = chat ? chat.text : output;
  if (!isText(text)) return { value: output, ...detailsOf(reported) };
  const { answer, reasoning } = splitReasoning(text);
  // A turn that calls tools is not an answer, so its text goes back to the model unchanged.
  const value = chat ? { ...chat, text: chat.calls.length > 0 ? text : answer } : answer;
  const thoughts = [reported.reasoning, reasoning].filter(Boolean).join("\n\n");
  return { value, ...detailsOf({ ...reported, reasoning: thoughts }) };
}

export function isChatReply(value: unknown): value is ChatReply {
  return isRecord(value) && Array.isArray(value.calls);
}

/** Reads the reply that a call's last record holds. */
export function replyIn(journal: Journal, end: Extract<CallEnded, { status: "succeeded" }>): Reply {
  return { value: journal.decode(end.value), ...detailsOf(end) };
}
