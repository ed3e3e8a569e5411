import type { Used } from "../../calls/budget.js";
import { SharedBudget } from "../../calls/budget.js";
import { findRuns, historyOf } from "../../journal/find-runs.js";
import { ownOpenCalls } from "../../journal/open-calls.js";
import type { RunStore } from "../../journal/store.js";
import type { Spend } from "../../values/money.js";
import { spendOf, toNanos, totalCost } from "../../values/money.js";
import type { RunSettings } from "../../workflow/running/options.js";
import type { Services } from "../executor.js";

export const BATCH_BUDGET: string = "The batch's budget";

/** Its `calls` and `dearest` are known only if the journals were read. */
export interface Spent extends Spend, Used {}

export type BatchLimits = Pick<RunSettings, "budget" | "maxCalls">;

export function isLimited({ budget, maxCalls }: BatchLimits): boolean {
  return budget !== undefined || maxCalls !== undefined;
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
  const rows = await findRuns(store, { batch });
  const settled = new Map(
    rows.flatMap(({ id, status }) => (status === "succeeded" && !isBudgeted ? [[id, [] as Spend[]]] : [])),
  );
  for (const total of await store.costs([...settled.keys()])) settled.get(total.run)?.push(total);
  const spending = new Map<string, Spent>();
  for (const { id } of rows) {
    const totals = settled.get(id);
    const history = totals ? undefined : await historyOf(store, id);
    const calls = history?.calls;
    const open = history ? await ownOpenCalls(store, id, history) : [];
    spending.set(id, {
      ...spendOf(calls?.cost(open) ?? totalCost(totals ?? [])),
      calls: calls?.paidCalls(open) ?? 0,
      dearest: [...(calls?.dearest ?? [])],
    });
  }
  return spending;
}

export function withBudget(
  services: Services,
  { budget, maxCalls }: BatchLimits,
  spending: ReadonlyMap<string, Spent>,
): Services {
  const totals = [
    ...(budget === undefined ? [] : [new SharedBudget(toNanos(budget), BATCH_BUDGET)]),
    ...(maxCalls === undefined ? [] : [new SharedBudget(maxCalls, "The batch's limit", "calls")]),
  ];
  for (const total of totals) for (const [run, spent] of spending) total.join(run, spent);
  return { ...services, sharedBudgets: [...totals, ...services.sharedBudgets] };
}

/** The budgets of the batches that have rows running on their own in this runtime, each with how many rows those are. */
export type RowBudgets = Map<string, { readonly services: Promise<Services>; users: number }>;

/**
 * A row that is resumed or approved on its own still spends from its batch's budget. Rows that are approved one soon
 * after another share what is left of it.
 */
export async function underBatchBudget<T>(
  services: Services,
  batch: string | undefined,
  work: (services: Services) => Promise<T>,
): Promise<T> {
  if (batch === undefined) return work(services);
  const { store, rowBudgets } = services;
  const withItsBudget = async (): Promise<Services> => {
    const { settings } = await historyOf(store, batch);
    return isLimited(settings)
      ? withBudget(services, settings, await spendingOf(store, batch, true))
      : services;
  };
  const shared = rowBudgets.get(batch) ?? { services: withItsBudget(), users: 0 };
  rowBudgets.set(batch, shared);
  shared.users += 1;
  try {
    return await work(await shared.services);
  } finally {
    shared.users -= 1;
    if (shared.users === 0) rowBudgets.delete(batch);
  }
}
