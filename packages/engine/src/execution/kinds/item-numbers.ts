import type { Journal } from "../../journal/journal.js";
import { hashOf } from "../../values/hash.js";

const NOTE = "items";

/**
 * The number in each item's path: its index, unless the list has changed since an earlier pass. Then an item that
 * has moved keeps the number that it had, and with it all that was paid for and approved under that path.
 */
export function numberItems(journal: Journal, path: string, items: readonly unknown[]): number[] {
  const hashes = items.map((item) => hashOf(item).slice(0, 16));
  const before = (journal.recall(path, NOTE)?.value ?? []) as (string | null)[];
  const numbers = hashes.map((hash, index) => (before[index] === hash ? index : undefined));
  const taken = new Set(numbers);
  const vacated = new Map<string | null, number[]>();
  for (let number = before.length - 1; number >= 0; number -= 1) {
    const hash = before[number] as string | null;
    const others = vacated.get(hash) ?? [];
    if (!taken.has(number)) others.push(number);
    vacated.set(hash, others);
  }
  hashes.forEach((hash, index) => {
    numbers[index] ??= vacated.get(hash)?.pop();
    taken.add(numbers[index]);
  });
  // An item that is new at its index may be an edit of the old one, whose unchanged steps then replay.
  let spare = Math.max(before.length, items.length);
  const assigned = numbers.map((number, index) => number ?? (taken.has(index) ? spare++ : index));
  const after = Array.from({ length: spare }, (_, number) => before[number] ?? null);
  assigned.forEach((number, index) => {
    after[number] = hashes[index] as string;
  });
  if (after.join() !== before.join()) journal.note(path, NOTE, after);
  return assigned;
}
