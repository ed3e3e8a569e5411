import { distance } from "fastest-levenshtein";

/** ` Did you mean "x"?` for the nearest plausible candidate, else an empty string. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const typed = normalize(word);
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.floor(typed.length / 3)) + 1;
  for (const candidate of candidates) {
    const gap = distance(typed, normalize(candidate));
    if (gap < bestDistance && gap < Math.max(typed.length, candidate.length)) {
      best = candidate;
      bestDistance = gap;
    }
  }
  return best === undefined ? "" : ` Did you mean "${best}"?`;
}

function normalize(word: string): string {
  return word.toLowerCase().replaceAll(/[-_]/g, "");
}
