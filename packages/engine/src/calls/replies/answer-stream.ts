import { openingOf, REASONING_TAGS } from "./reasoning-tags.js";
import { splitReasoning } from "./split-reasoning.js";

/** This length exceeds that of any tag together with the word after it. */
const WINDOW = 64;

/**
 * Passes on a reply's chunks without the reasoning at its start, even if a tag is split between chunks. Reasoning with
 * no opening tag cannot be recognised in time, so it is passed on.
 */
export function withoutReasoning(onChunk: (text: string) => void): (text: string) => void {
  let held: string | undefined = "";
  let recent = "";
  /** The tag that ends the reasoning under way. Until it arrives, the held text need not be read again. */
  let awaited: string | undefined;
  return (chunk) => {
    if (held === undefined) return onChunk(chunk);

    held += chunk;
    recent = recent.slice(-WINDOW) + chunk;
    if (awaited !== undefined && held.length > WINDOW && !recent.includes(awaited)) return;

    const { answer } = splitReasoning(held);
    const start = answer.trimStart();
    if (REASONING_TAGS.some(({ open }) => open.startsWith(start))) {
      const close = openingOf(held.trimStart())?.close;
      awaited = close !== undefined && !held.includes(close) ? close : undefined;
      return;
    }

    held = undefined;
    onChunk(answer);
  };
}
