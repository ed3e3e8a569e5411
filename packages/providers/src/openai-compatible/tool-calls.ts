import type { Json, ToolRequest } from "@replicate-agent/core";
import type { ChatCompletionChunk } from "openai/resources/chat/completions";

export type Fragment = Partial<ChatCompletionChunk.Choice.Delta.ToolCall> & {
  /** Gemini's signature of the reasoning that led to the call. */
  readonly extra_content?: Json;
};

interface PartialCall {
  readonly index: number | undefined;
  id: string;
  name: string;
  arguments: string;
  extra?: Json | undefined;
}

/** Puts streamed fragments together. A call with no id of its own gets one that no other turn has. */
export function joinToolCalls(fragments: readonly Fragment[], turn: number): ToolRequest[] {
  const drafts: PartialCall[] = [];
  for (const fragment of fragments) {
    const { index, id, function: part } = fragment;
    let draft = drafts.findLast((other) => other.index === index);
    if (!draft || beginsAnother(fragment, draft)) {
      draft = { index, id: "", name: "", arguments: "" };
      drafts.push(draft);
    }
    const piece: unknown = part?.arguments ?? "";
    draft.id ||= id ?? "";
    draft.name ||= part?.name ?? "";
    draft.extra = fragment.extra_content ?? draft.extra;
    draft.arguments += typeof piece === "string" ? piece : JSON.stringify(piece);
  }
  return drafts.map(({ id, name, arguments: json, extra }, n) => ({
    id: id !== "" && drafts.findIndex((other) => other.id === id) === n ? id : `call_${turn}_${n}`,
    name,
    arguments: json.trim() === "" ? "{}" : json,
    ...(extra !== undefined && { providerData: { extra_content: extra } }),
  }));
}

/** Some servers give all calls one index, or none, and some repeat the name in every fragment. */
function beginsAnother({ id, function: part }: Fragment, draft: PartialCall): boolean {
  if (!part?.name || !draft.name) return false;
  if (part.name !== draft.name) return true;
  return id && draft.id ? id !== draft.id : Boolean(part.arguments) && isJson(draft.arguments);
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
