import type { ApprovalRequested } from "../../journal/records.js";
import { renamer } from "../../journal/renames.js";
import type { Cost } from "../../values/money.js";
import { totalCost } from "../../values/money.js";
import { forecastOf } from "../batch/forecast.js";
import { assertResultsHold } from "../edits.js";
import type { Services } from "../executor.js";
import { inspectStopped } from "../resume.js";
import { reachOf } from "./reach.js";

/**
 * Forecasts what rejecting a question would buy: the new takes, and again whatever has been made from the old ones. The
 * forecast is at least what the old takes cost, since an estimate may be too low. It throws if an edit would buy more.
 */
export async function costOfRejection(
  services: Services,
  id: string,
  question: ApprovalRequested,
): Promise<Cost> {
  const stopped = await inspectStopped(services, id, {}, {});
  await assertResultsHold(stopped);
  const { history, renames } = stopped;
  const { redo = [] } = renamer(renames)(question);
  const calls = (await reachOf(stopped, redo)).calls.filter(({ path }) => history.hasSucceeded(path));
  const { nanos, unpriced } = forecastOf(calls);
  const paid = calls.flatMap(({ path }) => history.currentTake(path)?.spend ?? []);
  const paidNanos = paid.reduce((sum, spend) => sum + spend.nanos, 0);
  return totalCost([
    { nanos: Math.max(nanos, paidNanos), unpriced: Math.max(unpriced, totalCost(paid).unpriced) },
  ]);
}
