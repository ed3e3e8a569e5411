import { closingsIn, openingOf, REASONING_TAGS } from "./reasoning-tags.js";

export interface SplitText {
  readonly answer: string;
  /** Absent if the text has no reasoning, and then `answer` is the whole text. */
  readonly reasoning?: string;
}

/** Takes the reasoning off the start of a model's text. Reasoning that never closes leaves no answer. */
export function splitReasoning(text: string): SplitText {
  const thoughts: string[] = [];
  let answer = text;
  for (let block = taggedBlock(text) ?? unopenedBlock(text); block; block = taggedBlock(answer)) {
    thoughts.push(block.thought.trim());
    answer = block.rest.trimStart();
  }
  return thoughts.length === 0 ? { answer } : { answer, reasoning: thoughts.filter(Boolean).join("\n\n") };
}

interface Block {
  readonly thought: string;
  readonly rest: string;
}

function taggedBlock(whole: string): Block | undefined {
  const text = whole.trimStart();
  const tags = openingOf(text);
  if (!tags) return undefined;
  const [end = text.length] = closingsIn(text, tags);
  return { thought: text.slice(tags.open.length, end), rest: text.slice(end + tags.close.length) };
}

/** Some chat templates write the opening tag themselves, so the reply begins inside its reasoning. */
function unopenedBlock(text: string): Block | undefined {
  for (const tags of REASONING_TAGS) {
    for (const end of closingsIn(text, tags)) {
      const block = { thought: text.slice(0, end), rest: text.slice(end + tags.close.length) };
      if (block.thought.includes(tags.open)) break;
      if (!isMention(block)) return isJson(text) ? undefined : block;
    }
  }
  return undefined;
}

/** A tag is only mentioned if it stands as a word in a sentence, or inside a code block. */
function isMention({ thought, rest }: Block): boolean {
  const hasOpenFence = (text: string): boolean => text.split("```").length % 2 === 0;
  const isWord = /([^.!?}\]\s] |[(“‘「：])$/.test(thought.slice(-2)) || /^[,.;)，。]/.test(rest);
  return isWord || (hasOpenFence(thought) && hasOpenFence(rest));
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
