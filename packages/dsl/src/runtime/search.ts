import { isPairAt } from "./code-points.js";
import type { Evaluation } from "./evaluation.js";

/**
 * `indexOf` can take quadratic time on a long needle, so it is given only this many characters of the needle. The rest
 * is compared by `occursAt`, which counts the work.
 */
const PROBE_LENGTH = 64;

/** The offset of the first `needle` at or after `from`, or -1. */
export function find(run: Evaluation, text: string, needle: string, from = 0): number {
  const probe = needle.slice(0, PROBE_LENGTH);
  for (let start = from; ; ) {
    const offset = text.indexOf(probe, start);
    run.scan((offset < 0 ? text.length : offset) - start);
    if (offset < 0 || occursAt(run, text, needle, offset)) return offset;
    start = offset + 1;
  }
}

/** Half of a two-unit character is not a match. */
export function occursAt(run: Evaluation, text: string, needle: string, offset: number): boolean {
  run.spend(1);
  run.scan(needle.length);
  return (
    text.startsWith(needle, offset) &&
    !isPairAt(text, offset - 1) &&
    !isPairAt(text, offset + needle.length - 1)
  );
}

/** The text between the first `limit` occurrences of `separator`. An empty one occurs around every character. */
export function piecesBetween(run: Evaluation, text: string, separator: string, limit: number): string[] {
  const pieces: string[] = [];
  let start = 0;
  for (let from = 0; pieces.length < limit && from <= text.length; ) {
    const offset = find(run, text, separator, from);
    if (offset < 0) break;
    run.spend(1);
    pieces.push(text.slice(start, offset));
    start = offset + separator.length;
    from = Math.max(start, offset + 1);
  }
  pieces.push(text.slice(start));
  return pieces;
}
