import { type ChatReply, isRecord } from "@replicate-agent/core";
import type { ReplyDetails } from "../../journal/records.js";
import { isText } from "../../values/text.js";
import { splitReasoning } from "./split-reasoning.js";

/** A model's answer, with what is kept beside it. */
export interface Reply extends ReplyDetails {
  readonly value: unknown;
}

/** The reply in a model's output, given what its provider reported. `isChat` says that tools were on offer. */
export function replyOf(output: unknown, reported: ReplyDetails, isChat: boolean = false): Reply {
  const chat = isChat && isChatReply(output) ? output : undefined;
  const text = chat ? chat.text : output;
  if (!isText(text)) return { value: output, ...detailsOf(reported) };
  const { answer, reasoning } = splitReasoning(text);
  // A turn that calls tools is no answer, and goes back to the model as it was written.
  const value = chat ? { ...chat, text: chat.calls.length > 0 ? text : answer } : answer;
  const thoughts = [reported.reasoning, reasoning].filter(Boolean).join("\n\n");
  return { value, ...detailsOf({ ...reported, reasoning: thoughts }) };
}

/** Only the details that are set. */
export function detailsOf({ reasoning, truncated }: ReplyDetails): ReplyDetails {
  return { ...(reasoning && { reasoning }), ...(truncated && { truncated }) };
}

export function isChatReply(value: unknown): value is ChatReply {
  return isRecord(value) && Array.isArray(value.calls);
}
