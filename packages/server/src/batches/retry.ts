import type { StoredRun } from "@replicate-agent/engine";
import {
  continueRun,
  findRuns,
  forecastResume,
  hasCode,
  historyOf,
  spendOf,
  totalCost,
} from "@replicate-agent/engine/internal";
import type { Service } from "../service.js";
import type { BatchForecast } from "../types.js";

/** How many failed rows are tried again at once. */
const RETRIES_AT_ONCE = 64;

/** Finds the failed rows and checks each. A row that a person has rejected would only fail again, so it is left out. */
export async function planRetry(
  { store, rows, manager }: Service,
  batch: StoredRun,
): Promise<{ failed: StoredRun[]; forecast: BatchForecast }> {
  const current = new Set((await rows.of(batch)).map(({ id }) => id));
  const failed: StoredRun[] = [];
  const forecasts = [];
  for (const run of (await findRuns(store, { batch: batch.id, status: ["failed"] })).reverse()) {
    if (!current.has(run.id) || (await historyOf(store, run.id)).ending?.error?.code === "rejected_by_person")
      continue;
    failed.push(run);
    forecasts.push(await forecastResume(manager.services, run.id, {}, undefined));
  }
  const cost = totalCost(forecasts.map(({ usd, unpriced }) => spendOf({ usd, unpriced })));
  return {
    failed,
    forecast: {
      ...cost,
      openEnded: forecasts.some(({ openEnded }) => openEnded),
      warnings: [],
      rows: current.size,
      due: failed.length,
      carriesOn: true,
    },
  };
}

/** Resumes each row on its own, so that it works for a batch of the CLI too. */
export async function retry({ manager, store }: Service, failed: readonly StoredRun[]): Promise<void> {
  const queue = failed.values();
  const work = async (): Promise<void> => {
    for (const { id, updatedAt } of queue) {
      try {
        // Someone else may have tried the row since it was listed.
        if ((await store.get(id))?.updatedAt === updatedAt)
          await manager.execute((controls) =>
            continueRun(manager.services, id, {}, controls, { isManaged: true }),
          ).result;
      } catch (error) {
        if (!hasCode(error, "run_held", "shutting_down")) manager.onError(id, error);
      }
    }
  };
  await Promise.all(Array.from({ length: RETRIES_AT_ONCE }, work));
}
