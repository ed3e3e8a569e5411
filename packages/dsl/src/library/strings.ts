import { isPairAt } from "../runtime/code-points.js";
import type { Evaluation } from "../runtime/evaluation.js";
import { itemsOf } from "../runtime/lists.js";
import { joinText } from "../runtime/printing.js";
import { occursAt, piecesBetween } from "../runtime/search.js";
import { expectInteger, expectString, isList, type Value } from "../runtime/values.js";
import type { Arguments } from "./builtin.js";

/** Python's whitespace, which unlike JavaScript's has U+001C to U+001F and U+0085, and lacks U+FEFF. */
const SPACES =
  "\t\n\v\f\r\x1c\x1d\x1e\x1f \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000";
const WHITESPACE: ReadonlySet<string> = new Set(SPACES);
const WORD = new RegExp(`[^${SPACES}]+`, "g");

/** Counts the work of a change of case, given its result. The result can be longer, as when "ß" becomes "SS". */
export function payForCaseChange(run: Evaluation, text: string): string {
  run.reserveText(text.length);
  run.scan(text.length);
  return text;
}

export function strip(run: Evaluation, text: string, [characters = null]: Arguments): string {
  const unwanted = characters === null ? WHITESPACE : characterSet(run, characters);
  let start = 0;
  for (const character of text) {
    if (!unwanted.has(character)) break;
    run.spend(1);
    start += character.length;
  }
  let end = text.length;
  while (end > start) {
    const last = text.slice(isPairAt(text, end - 2) ? end - 2 : end - 1, end);
    if (!unwanted.has(last)) break;
    run.spend(1);
    end -= last.length;
  }
  return text.slice(start, end);
}

export function startsWith(run: Evaluation, text: string, [prefixes = null]: Arguments): boolean {
  return someAffix(run, prefixes, (prefix) => occursAt(run, text, prefix, 0));
}

export function endsWith(run: Evaluation, text: string, [suffixes = null]: Arguments): boolean {
  return someAffix(run, suffixes, (suffix) => occursAt(run, text, suffix, text.length - suffix.length));
}

export function split(run: Evaluation, text: string, [separator = null, maxSplit = -1]: Arguments): string[] {
  const limit = countLimit(run, maxSplit);
  if (separator === null) return splitWords(run, text, limit);
  if (separator === "") run.fail("wrong_value", "The separator of split() cannot be empty");
  return piecesBetween(run, text, expectString(run, separator, "The separator of split()"), limit);
}

export function replace(
  run: Evaluation,
  text: string,
  [old = null, replacement = null, count = -1]: Arguments,
): string {
  const pieces = piecesBetween(
    run,
    text,
    expectString(run, old, "The text to replace"),
    countLimit(run, count),
  );
  return joinText(run, pieces, expectString(run, replacement, "The replacement"));
}

export function countText(run: Evaluation, text: string, wanted: Value): number {
  return piecesBetween(run, text, expectString(run, wanted, "The text to count"), Infinity).length - 1;
}

function splitWords(run: Evaluation, text: string, limit: number): string[] {
  run.scan(text.length);
  const words: string[] = [];
  for (const { 0: word, index } of text.matchAll(WORD)) {
    run.spend(4);
    words.push(words.length < limit ? word : text.slice(index));
    if (words.length > limit) break;
  }
  return words;
}

function characterSet(run: Evaluation, characters: Value): Set<string> {
  const text = expectString(run, characters, "The argument of strip()");
  run.spend(text.length);
  return new Set(text);
}

function someAffix(run: Evaluation, affixes: Value, matches: (affix: string) => boolean): boolean {
  const candidates = isList(affixes) ? itemsOf(run, affixes) : [affixes];
  return candidates.some((affix) => matches(expectString(run, affix, "A prefix or suffix")));
}

/** A negative count means no limit. */
function countLimit(run: Evaluation, count: Value): number {
  const limit = expectInteger(run, count, "A count");
  return limit < 0 ? Infinity : limit;
}
