import { isDeepStrictEqual } from "node:util";
import type { RunStore } from "./store.js";

// A delivery records where a run's files were copied for the user. It is kept in the store's cache, so it is removed
// with the run.

/** Maps a file's SHA-256 to the absolute path of its latest copy. */
export type Delivery = Readonly<Record<string, string>>;

/**
 * Records that the user has a run's result, with these copies of its files. Pruning and the repair of damaged files use
 * the record.
 */
export async function recordDelivery(store: RunStore, run: string, copies: Delivery): Promise<void> {
  const before = await deliveryOf(store, run);
  const delivery = { ...before, ...copies };
  if (!isDeepStrictEqual(before, delivery)) await store.cache(`delivered ${run}`, run, delivery);
}

export async function deliveryOf(store: RunStore, run: string): Promise<Delivery | undefined> {
  return (await store.cached(`delivered ${run}`)) as Delivery | undefined;
}
