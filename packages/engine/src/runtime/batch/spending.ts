import type { HighestCosts } from "../../calls/budget.js";
import { SharedBudget } from "../../calls/budget.js";
import { History } from "../../journal/history.js";
import { ownOpenCalls } from "../../journal/open-calls.js";
import type { RunStore } from "../../journal/store.js";
import type { Spend } from "../../values/money.js";
import { spendOf, toNanos, totalCost } from "../../values/money.js";
import type { Services } from "../executor.js";

export const BATCH_BUDGET: string = "The batch's budget";

export interface Spent extends Spend {
  readonly dearest: HighestCosts;
}

/**
 * Gives what each run of a batch has cost, including its calls in flight, whether or not its row is still in the file.
 *
 * @param isBudgeted Whether to read every journal, to find the highest call costs that a budget has to expect.
 */
export async function spendingOf(
  store: RunStore,
  batch: string,
  isBudgeted: boolean,
): Promise<Map<string, Spent>> {
  const rows = (await store.list()).filter((run) => run.batch === batch && run.id !== batch);
  const settled = new Map(
    rows.flatMap(({ id, status }) => (status === "succeeded" && !isBudgeted ? [[id, [] as Spend[]]] : [])),
  );
  for (const total of await store.costs()) settled.get(total.run)?.push(total);
  const spending = new Map<string, Spent>();
  for (const { id } of rows) {
    const totals = settled.get(id);
    const history = totals ? undefined : new History(await store.records(id, { lazy: true }));
    const calls = history?.calls;
    spending.set(id, {
      ...spendOf(history?.calls.cost(await ownOpenCalls(store, id, history)) ?? totalCost(totals ?? [])),
      dearest: [...(calls?.dearest ?? [])],
    });
  }
  return spending;
}

export function withBudget(
  services: Services,
  usd: number | undefined,
  spending: ReadonlyMap<string, Spent>,
): Services {
  if (usd === undefined) return services;
  const total = new SharedBudget(toNanos(usd), BATCH_BUDGET);
  for (const [run, { nanos, dearest }] of spending) total.join(run, nanos, dearest);
  return { ...services, sharedBudgets: [total, ...services.sharedBudgets] };
}

/** A row that is resumed or approved on its own still spends from its batch's budget. */
export async function underBatchBudget(services: Services, batch: string): Promise<Services> {
  const { budget } = new History(await services.store.records(batch, { lazy: true })).settings;
  return budget === undefined
    ? services
    : withBudget(services, budget, await spendingOf(services.store, batch, true));
}
