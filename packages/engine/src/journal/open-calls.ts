import type { Spend } from "../compiler/pricing.js";
import { reservedBy } from "../compiler/pricing.js";
import { History } from "./history.js";
import type { CostTotal, RunStore, StoredRun } from "./store.js";

/** The key under which the store's cache names the run that took an open call over from an earlier one. */
export function carriedKey(call: string): string {
  return `carried ${call}`;
}

/** What these runs have cost by model, with what their calls in flight have reserved. */
export async function costsWithOpenCalls(
  store: RunStore,
  runs: readonly StoredRun[],
): Promise<(CostTotal & Spend)[]> {
  const ids = new Set(runs.map(({ id }) => id));
  const totals: (CostTotal & Spend)[] = (await store.costs()).filter(({ run }) => ids.has(run));
  for (const { id: run } of runs.filter(({ status }) => status !== "succeeded")) {
    for (const { intent } of new History(await store.records(run)).calls.open.values()) {
      if (((await store.cached(carriedKey(intent.call))) ?? run) !== run) continue;
      totals.push({ run, model: intent.model, calls: 1, ...reservedBy(intent) });
    }
  }
  return totals;
}
