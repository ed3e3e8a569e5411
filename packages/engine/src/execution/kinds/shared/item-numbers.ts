import { hashOf } from "../../../values/hash.js";

/** The hash of the item that has each number, or `null` for a number that no item has had. */
export type ItemHashes = readonly (string | null)[];

/**
 * Gives the number in each item's path. That is its index, unless the list has changed since an earlier pass. An item
 * that has moved then keeps the number that it had, and with it all that was paid for and approved under that path.
 */
export function numberItems(
  before: ItemHashes,
  items: readonly unknown[],
): { numbers: number[]; hashes: ItemHashes } {
  const own = items.map((item) => hashOf(item).slice(0, 16));
  const kept = own.map((hash, index) => (before[index] === hash ? index : undefined));
  const taken = new Set(kept);

  const vacated = new Map<string | null, number[]>();
  for (const [number, hash] of [...before.entries()].reverse()) {
    const others = vacated.get(hash) ?? [];
    if (!taken.has(number)) others.push(number);
    vacated.set(hash, others);
  }
  for (const [index, hash] of own.entries()) {
    kept[index] ??= vacated.get(hash)?.pop();
    taken.add(kept[index]);
  }

  // An item that is new at its index may be an edit of the old one, whose unchanged steps are then replayed.
  let unused = Math.max(before.length, items.length);
  const numbers = kept.map((number, index) => number ?? (taken.has(index) ? unused++ : index));

  const hashes = Array.from({ length: unused }, (_, number) => before[number] ?? null);
  for (const [index, number] of numbers.entries()) hashes[number] = own[index] as string;
  return { numbers, hashes };
}
