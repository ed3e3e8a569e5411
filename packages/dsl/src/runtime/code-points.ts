// Python counts and orders strings by code point. JavaScript uses UTF-16 units, two for each emoji and the like.
import type { Evaluation } from "./evaluation.js";

const LONG_TEXT = 256;
/**
 * Comparing a string with the last indexed one is at worst a memory comparison, this many times quicker than a scan.
 */
const RECOGNITION_SPEEDUP = 128;

/** A string whose length and indexes count code points. */
export interface IndexedText {
  readonly length: number;
  readonly cut: (start: number, stop: number) => string;
}

export function lengthOf(run: Evaluation, text: string): number {
  return text.length - pairsIn(run, text).length;
}

export function indexText(run: Evaluation, text: string): IndexedText {
  const pairs = pairsIn(run, text);
  return {
    length: text.length - pairs.length,
    cut: (start, stop) => text.slice(start + countBelow(pairs, start), stop + countBelow(pairs, stop)),
  };
}

export function compareText(run: Evaluation, left: string, right: string): number {
  const shared = Math.min(left.length, right.length);
  let offset = 0;
  while (offset < shared && left.charCodeAt(offset) === right.charCodeAt(offset)) offset++;
  run.scan(offset);
  return (left.codePointAt(offset) ?? -1) - (right.codePointAt(offset) ?? -1);
}

/** Whether a character that takes two units starts at `offset`. */
export function isPairAt(text: string, offset: number): boolean {
  return (text.codePointAt(offset) ?? 0) > 0xffff;
}

/** The code point index of each character that takes two units, in order. */
function pairsIn(run: Evaluation, text: string): readonly number[] {
  if (text.length < LONG_TEXT) return findPairs(run, text);
  run.scan(text.length / RECOGNITION_SPEEDUP);
  if (run.lastIndexed?.text !== text) run.lastIndexed = { text, pairs: findPairs(run, text) };
  return run.lastIndexed.pairs;
}

function findPairs(run: Evaluation, text: string): readonly number[] {
  run.scan(text.length);
  const pairs: number[] = [];
  for (let offset = 0; offset < text.length; offset++) {
    if (isPairAt(text, offset)) pairs.push(offset - pairs.length);
  }
  run.spend(pairs.length);
  return pairs;
}

function countBelow(sorted: readonly number[], bound: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as number) < bound) low = middle + 1;
    else high = middle;
  }
  return low;
}
