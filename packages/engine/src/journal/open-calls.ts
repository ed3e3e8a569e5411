import type { Spend } from "../values/money.js";
import { reservedBy } from "../values/prices.js";
import type { CallState } from "./call-history.js";
import { History } from "./history.js";
import type { CallEnded } from "./records.js";
import type { CostTotal, RunStore, StoredRun } from "./store.js";

// A run that continues another has copies of its calls. Each call is counted once: an ended call in the run that made
// it, and an open call in the latest run that has taken it over.

/** Gives the record that ends a call, as the run that continues the call's own run keeps it. */
export function carriedEnd<End extends CallEnded>(end: End): End {
  return { ...end, cost: 0, measured: undefined, carried: true };
}

/** Notes that a run has taken an open call over from the run that it continues. */
export function noteCarried(store: RunStore, call: string, run: string): Promise<void> {
  return store.cache(`carried ${call}`, run, run);
}

/** Gives the run's open calls, without those that another run has taken over. */
export async function ownOpenCalls(store: RunStore, run: string, { calls }: History): Promise<CallState[]> {
  const own: CallState[] = [];
  for (const call of calls.open.values()) {
    if (((await store.cached(`carried ${call.intent.call}`)) ?? run) === run) own.push(call);
  }
  return own;
}

/** Gives what these runs have cost by model, with what their calls in flight have reserved. */
export async function costsWithOpenCalls(
  store: RunStore,
  runs: readonly StoredRun[],
): Promise<(CostTotal & Spend)[]> {
  const ids = new Set(runs.map(({ id }) => id));
  const totals: (CostTotal & Spend)[] = (await store.costs([...ids])).filter(({ run }) => ids.has(run));
  for (const { id: run } of runs.filter(({ status }) => status !== "succeeded")) {
    for (const { intent } of await ownOpenCalls(
      store,
      run,
      new History(await store.records(run, { lazy: true })),
    ))
      totals.push({ run, model: intent.model, calls: 1, ...reservedBy(intent) });
  }
  return totals;
}
