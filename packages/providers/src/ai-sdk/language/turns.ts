import type { ChatTurn, ToolRequest } from "@replicate-agent/core";
import { isRecord } from "@replicate-agent/core";
import type { Message, MessagePart } from "../spec.js";

/**
 * Gives the messages of an earlier turn. Its `providerData.parts` is the reply as it arrived, with a place kept for each
 * tool call, because services want signed reasoning back unchanged and in the same order.
 */
export function messagesOf({ text, calls, providerData }: ChatTurn): Message[] {
  const recorded = providerData?.parts as readonly MessagePart[] | undefined;
  const waiting = calls.map(callPart);
  const parts = (recorded ?? (text ? [{ type: "text", text }] : [])).flatMap((part) =>
    part.type === "tool-call" ? waiting.splice(0, 1) : [part],
  );
  const assistant: Message = { role: "assistant", content: [...parts, ...waiting] };
  const results = calls.map(({ id, name, result }) => ({
    type: "tool-result",
    toolCallId: id,
    toolName: name,
    output: { type: "text", value: result },
  }));
  return results.length > 0 ? [assistant, { role: "tool", content: results }] : [assistant];
}

function callPart({ id, name, arguments: json, providerData }: ToolRequest): MessagePart {
  return {
    type: "tool-call",
    toolCallId: id,
    toolName: name,
    input: objectIn(json),
    providerOptions: providerData,
  };
}

/** Services refuse a history whose arguments are not an object, so the model could never correct them. */
function objectIn(json: string): object {
  try {
    const value: unknown = JSON.parse(json);
    return isRecord(value) ? value : {};
  } catch {
    return {};
  }
}
