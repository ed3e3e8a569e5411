import { SharedBudget } from "../calls/budget.js";
import { toNanos } from "../calls/cost.js";
import { History } from "../journal/history.js";
import type { RunStore } from "../journal/store.js";
import type { Services } from "../runtime/context.js";

export interface Spent {
  nanos: number;
  unpriced: number;
  /** For jobs that may still be running. */
  reserved: number;
}

/** What each run of a batch has cost, whether or not its row is still in the file. */
export async function spendingOf(store: RunStore, batch: string): Promise<Map<string, Spent>> {
  const spending = new Map<string, Spent>();
  for (const { id, status } of (await store.list()).filter(
    (run) => run.batch === batch && run.id !== batch,
  )) {
    const reserved = status === "succeeded" ? 0 : new History(await store.records(id)).calls.reservedNanos();
    spending.set(id, { nanos: 0, unpriced: 0, reserved });
  }
  for (const { run, nanos, unpriced } of await store.costs()) {
    const spent = spending.get(run);
    if (!spent) continue;
    spent.nanos += nanos;
    spent.unpriced += unpriced;
  }
  return spending;
}

export function withBudget(
  services: Services,
  usd: number | undefined,
  spending: ReadonlyMap<string, Spent>,
): Services {
  if (usd === undefined) return services;
  const total = new SharedBudget(toNanos(usd), "The batch's budget");
  for (const [run, { nanos, reserved }] of spending) total.join(run, nanos + reserved);
  return { ...services, totals: [total, ...services.totals] };
}

/** A row that is resumed or approved on its own still spends from its batch's budget. */
export async function underBatchBudget(services: Services, batch: string): Promise<Services> {
  const { budget } = new History(await services.store.records(batch)).settings;
  return budget === undefined
    ? services
    : withBudget(services, budget, await spendingOf(services.store, batch));
}
