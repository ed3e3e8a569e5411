import { isRecord } from "@replicate-agent/core";

export interface Content {
  readonly text: string;
  readonly reasoning: string;
  readonly refusal: string;
}

/** The fields of a delta that hold text. Their types differ between servers. */
interface TextFields {
  readonly content?: unknown;
  readonly refusal?: unknown;
  readonly reasoning_content?: unknown;
  readonly reasoning?: unknown;
}

/**
 * Splits a delta into text, reasoning and refusal. `content` is a string or typed blocks; unknown types are ignored.
 */
export function contentOf({ content, refusal, reasoning_content, reasoning }: TextFields): Content {
  const blocks = [content].flat().filter(isRecord);
  const ofType = (...types: unknown[]) => blocks.filter(({ type }) => types.includes(type));
  const thoughts = ofType("thinking", "reasoning").map(
    (block) => block.thinking ?? block.reasoning ?? block.text,
  );
  return {
    text: textIn(content),
    // Some servers send the same reasoning under both names.
    reasoning: textIn(reasoning_content) || textIn(reasoning) || textIn(thoughts),
    refusal: textIn([refusal, ...ofType("refusal").map((block) => block.refusal)]),
  };
}

function textIn(value: unknown): string {
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(textIn).join("");
  if (!isRecord(value)) return "";
  const { type = "text", text } = value;
  return type === "text" || type === "output_text" ? textIn(text) : "";
}
