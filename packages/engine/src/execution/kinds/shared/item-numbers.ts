import { hashOf } from "../../../values/hash.js";
import type { DistinctFields } from "./similar-items.js";
import { distinctFieldsOf, similarItems } from "./similar-items.js";

/** The hash of the item that has each number, or `null` for a number that no item has had. */
export type ItemHashes = readonly (string | null)[];

/** What the earlier passes have recorded of a list. */
export interface EarlierItems {
  readonly hashes: ItemHashes;
  /** The numbers of the latest list's items, in its order. Equal items may have different takes, and this tells them apart. */
  readonly order: readonly number[] | undefined;
  /** The number that each item had until another took its place, by the item's hash. */
  readonly replaced: Readonly<Record<string, number>>;
  /** The hashes of the distinct fields of the item that has each number. It is empty if no item has had any. */
  readonly fields: readonly (readonly string[])[];
}

export interface NumberedItems extends Pick<EarlierItems, "hashes" | "replaced" | "fields"> {
  readonly numbers: number[];
  /** The items that have come back and found their numbers taken. */
  readonly returned: [from: number, to: number][];
}

/**
 * Gives the number in each item's path. That is its index, unless the list has changed since an earlier pass. An item
 * that has moved then keeps the number that it had, and with it all that was paid for and approved under that path.
 */
export function numberItems(earlier: EarlierItems, items: readonly unknown[]): NumberedItems {
  const { hashes: before, order = [] } = earlier;
  const own = items.map((item) => hashOf(item).slice(0, 16));
  const kept = numbersOfUnchangedEnds(own, before, order);
  const taken = new Set(kept);
  for (const [index, hash] of own.entries()) {
    if (kept[index] !== undefined || before[index] !== hash || taken.has(index)) continue;
    kept[index] = index;
    taken.add(index);
  }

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
  keepOrderOfEqualItems(kept, own, order);

  let unused = Math.max(before.length, items.length);
  const replaced = new Map(Object.entries(earlier.replaced));
  const returned: NumberedItems["returned"] = [];
  for (const [index, hash] of own.entries()) {
    const former = kept[index] === undefined ? replaced.get(hash) : undefined;
    if (former === undefined) continue;
    replaced.delete(hash);
    const number = taken.has(former) ? unused++ : former;
    if (number !== former) returned.push([former, number]);
    kept[index] = number;
    taken.add(number);
  }

  const distinct = distinctFieldsOf(items);
  const unclaimed = new Map([...earlier.fields.entries()].filter(([number]) => !taken.has(number)));
  const unknown = new Map([...distinct.entries()].filter(([index]) => kept[index] === undefined));
  for (const { index, number } of similarItems(unclaimed, unknown)) {
    if (kept[index] !== undefined || taken.has(number)) continue;
    kept[index] = number;
    taken.add(number);
  }

  // An item that is new at its index may be an edit of the old one, whose unchanged steps are then replayed.
  const numbers = kept.map((number, index) => number ?? (taken.has(index) ? unused++ : index));

  const hashes = Array.from({ length: unused }, (_, number) => before[number] ?? null);
  for (const [index, number] of numbers.entries()) hashes[number] = own[index] as string;
  for (const [number, hash] of before.entries())
    if (hash !== null && hash !== hashes[number]) replaced.set(hash, number);
  const fields = fieldsByNumber(earlier.fields, numbers, distinct, unused);
  return { numbers, hashes, fields, returned, replaced: Object.fromEntries(replaced) };
}

function fieldsByNumber(
  before: EarlierItems["fields"],
  numbers: readonly number[],
  distinct: readonly DistinctFields[],
  length: number,
): EarlierItems["fields"] {
  const fields = Array.from({ length }, (_, number) => before[number] ?? []);
  for (const [index, number] of numbers.entries()) fields[number] = [...(distinct[index]?.keys() ?? [])];
  return fields.some((hashes) => hashes.length > 0) ? fields : [];
}

/** Whether the order of these numbers has to be kept for the next pass, since hashes cannot tell all the items apart. */
export function hasEqualItems(numbers: readonly number[], hashes: ItemHashes): boolean {
  return new Set(numbers.map((number) => hashes[number])).size < numbers.length;
}

/** Gives their earlier numbers to the items before the first change of the list, and to those after the last. */
function numbersOfUnchangedEnds(
  own: readonly string[],
  before: ItemHashes,
  order: readonly number[],
): (number | undefined)[] {
  const kept: (number | undefined)[] = own.map(() => undefined);
  const shorter = Math.min(own.length, order.length);
  const isSame = (at: number): boolean => own.at(at) === before[order.at(at) as number];

  let start = 0;
  for (; start < shorter && isSame(start); start += 1) kept[start] = order[start];
  for (let end = 1; start + end <= shorter && isSame(-end); end += 1) kept[own.length - end] = order.at(-end);
  return kept;
}

function keepOrderOfEqualItems(
  kept: (number | undefined)[],
  own: readonly string[],
  order: readonly number[],
): void {
  const indexOf = new Map(kept.map((number, index) => [number, index]));
  const queues = new Map<string | undefined, number[]>();
  const known = new Set<number | undefined>(order);
  for (const number of order.toReversed()) {
    const hash = own[indexOf.get(number) ?? -1];
    const queue = queues.get(hash) ?? [];
    queue.push(number);
    queues.set(hash, queue);
  }
  for (const [index, hash] of own.entries())
    if (known.has(kept[index])) kept[index] = queues.get(hash)?.pop();
}
