import type { ToolMetadata } from "@replicate-agent/core";
import { mediaTool } from "../define.js";

/** A segmenter decides where a sentence ends by what follows, so it is shown this much more than a part. */
const LOOK_AHEAD = 200;

export const splitText: ToolMetadata = mediaTool<{ text: string; max_chars: number }>({
  name: "text.split",
  version: "1",
  description: "Cuts a text into parts of at most max_chars characters, between sentences where it can.",
  inputs: { text: { type: "string" }, max_chars: { type: "integer", minimum: 2 } },
  required: ["text", "max_chars"],
  outputSchema: { type: "array", items: { type: "string" } },

  run({ text, max_chars: max }) {
    const segmenters = (["sentence", "word", "grapheme"] as const).map(
      (granularity) => new Intl.Segmenter("en", { granularity }),
    );
    if (text.trim() === "") return [];
    const lastLetter = text.search(/[\p{L}\p{N}][^\p{L}\p{N}]*$/u);

    const parts: string[] = [];
    let start = 0;
    while (text.length - start > max) {
      // The last part keeps something to read, since a model would be paid for a part that is only a full stop or white space.
      const limit = lastLetter > start ? Math.min(max, lastLetter - start) : max;
      const length = lengthOfPart(text.slice(start, start + limit + LOOK_AHEAD), limit, segmenters);
      parts.push(text.slice(start, start + length));
      start += length;
    }
    return [...parts, text.slice(start)];
  },
});

/** Finds the last boundary within the limit, of the largest unit that has one there. */
function lengthOfPart(text: string, limit: number, segmenters: readonly Intl.Segmenter[]): number {
  const firstVisible = text.length - text.trimStart().length;
  for (const segmenter of segmenters) {
    const boundary = segmenter.segment(text).containing(limit)?.index ?? 0;
    if (boundary > firstVisible) return boundary;
  }
  const splitsPair = (text.codePointAt(limit - 1) ?? 0) > 0xffff;
  return splitsPair ? limit - 1 || 2 : limit;
}
