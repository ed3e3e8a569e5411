import { isRecord } from "@replicate-agent/core";
import { hashOf, sizeOf } from "../../../values/hash.js";

// An item may be moved and edited at once, as when scenes are renumbered. It is then recognised by its fields.

/** The fields of an item that no other item of its list has, as the size of each by its hash. */
export type DistinctFields = ReadonlyMap<string, number>;

export function distinctFieldsOf(items: readonly unknown[]): DistinctFields[] {
  const counts = new Map<string, number>();
  const all = items.map((item) =>
    Object.entries(isRecord(item) ? item : {}).map(([name, value]) => {
      const hash = hashOf([name, value]).slice(0, 8);
      counts.set(hash, (counts.get(hash) ?? 0) + 1);
      return [hash, sizeOf(value)] as const;
    }),
  );
  return all.map((fields) => new Map(fields.filter(([hash]) => counts.get(hash) === 1)));
}

/**
 * Pairs items with the earlier ones that had at least half of their distinct fields, by size. The closest come first.
 *
 * @param earlier The hashes of each earlier item's distinct fields, by its number.
 * @param later The fields of each item that has no number yet, by its index.
 */
export function similarItems(
  earlier: ReadonlyMap<number, readonly string[]>,
  later: ReadonlyMap<number, DistinctFields>,
): { index: number; number: number }[] {
  const owners = new Map([...earlier].flatMap(([number, hashes]) => hashes.map((hash) => [hash, number])));
  const pairs = [...later].flatMap(([index, fields]) => {
    const total = [...fields.values()].reduce((sum, size) => sum + size, 0);
    const shared = new Map<number, number>();
    for (const [hash, size] of fields) {
      const number = owners.get(hash);
      if (number !== undefined) shared.set(number, (shared.get(number) ?? 0) + size);
    }
    return Array.from(shared, ([number, size]) => ({ index, number, share: size / total }));
  });
  return pairs.filter(({ share }) => share >= 0.5).sort((a, b) => b.share - a.share);
}
