import { setImmediate } from "node:timers/promises";
import { modelName } from "@replicate-agent/core";
import type { Spend } from "../values/money.js";
import { reservedBy } from "../values/prices.js";
import type { CallState } from "./call-history.js";
import { History } from "./history.js";
import type { CallEnded } from "./records.js";
import type { CostTotal, RunStore, StoredRun } from "./store.js";

// A run that continues another has copies of its calls. Each call is counted once: an ended call in the run that made
// it, and an open call in the latest run that has taken it over.

/** For each store, the stopped runs that are known to have no open call, with the time at which each stopped. */
const settledRuns = new WeakMap<RunStore, Map<string, number>>();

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
  const settled = settledRuns.get(store) ?? new Map<string, number>();
  settledRuns.set(store, settled);
  let read = 0;
  for (const { id: run, status, updatedAt } of runs) {
    const hasStopped = status !== "running" && status !== "interrupted";
    if (status === "succeeded" || (hasStopped && settled.get(run) === updatedAt)) continue;
    // Reading many journals takes long, so the process gets a turn now and then.
    if (++read % 50 === 0) await setImmediate();
    const history = new History(await store.records(run, { lazy: true }));
    if (hasStopped && history.calls.open.size === 0) settled.set(run, updatedAt);
    for (const { intent } of await ownOpenCalls(store, run, history))
      totals.push({ run, model: modelName(intent.provider, intent.model), calls: 1, ...reservedBy(intent) });
  }
  return totals;
}
