import type { Cost, Spend } from "../../values/money.js";
import { spendOf, toNanos, totalCost } from "../../values/money.js";
import type { BatchProgress, Forecast, RowResult } from "./types.js";
import type { RowTask } from "./validate-rows.js";

const NOTHING: Spend = { nanos: 0, unpriced: 0 };

/** Counts the rows and the cost of a pass. It holds no outputs, so it stays small. */
export class ProgressCounter {
  readonly results: Map<RowTask, RowResult> = new Map();
  readonly forecast: Forecast;
  due: number;
  private readonly counts = { succeeded: 0, failed: 0, paused: 0, canceled: 0, pending: 0 };
  /** What each run has cost so far. */
  private readonly spends: Map<string, Spend>;
  private total: Cost;

  constructor(
    tasks: readonly RowTask[],
    private readonly before: ReadonlyMap<string, Spend>,
  ) {
    this.counts.pending = tasks.length;
    this.due = tasks.filter(({ isDue }) => isDue).length;
    this.spends = new Map(before);
    this.total = totalCost(before.values());
    this.forecast = {
      rows: this.due,
      ...totalCost(tasks),
      openEnded: tasks.some(({ openEnded }) => openEnded),
    };
  }

  get cost(): Cost {
    return this.total;
  }

  get progress(): BatchProgress {
    return { counts: { ...this.counts }, cost: this.total };
  }

  /** Updates the total with what a row's run has cost so far. */
  setCost(run: string, cost: Cost): void {
    const { nanos, unpriced, inFlight = 0 } = this.spends.get(run) ?? NOTHING;
    const removed = { nanos: -nanos, unpriced: -unpriced, inFlight: -inFlight };
    this.total = totalCost([spendOf(this.total), removed, spendOf(cost)]);
    this.spends.set(run, spendOf(cost));
  }

  /** Records a row's result, and gives what the row has cost in this pass, in nanodollars. */
  add(task: RowTask, result: RowResult): number {
    const { run = "", cost, status } = result;
    this.setCost(run, cost);
    this.results.set(task, result);
    this.counts.pending -= 1;
    this.counts[status] += 1;
    if (task.isDue) this.due -= 1;
    return toNanos(cost.usd) - (this.before.get(run) ?? NOTHING).nanos;
  }
}
