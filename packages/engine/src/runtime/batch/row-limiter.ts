import type { RowTask } from "./validate-rows.js";

/**
 * Decides when another row may begin: while the concurrency limit allows it, and the budget covers all the rows in
 * flight to their ends. A row that does not fit runs alone, until the money is gone. Amounts are nanodollars.
 */
export class RowLimiter {
  private readonly inFlight = new Map<RowTask, number>();
  /** The most that a row has cost in this pass. It is the estimate for rows whose forecast is open-ended. */
  private highestRowCost: number | undefined;

  constructor(
    private readonly concurrency: number,
    private remaining: number,
    /** What is left of a limit on calls, once the rows that have begun have made those of their forecasts. */
    private remainingCalls: number,
  ) {}

  admits(task: RowTask): boolean {
    if (this.inFlight.size === 0) return true;
    const needed = [...this.inFlight.values()].reduce((sum, nanos) => sum + nanos, this.estimateOf(task));
    const fits = needed <= this.remaining && task.calls <= this.remainingCalls;
    return this.inFlight.size < this.concurrency && (!task.isDue || fits);
  }

  begin(task: RowTask): void {
    this.inFlight.set(task, this.estimateOf(task));
    this.remainingCalls -= task.calls;
  }

  end(task: RowTask, spent: number): void {
    this.inFlight.delete(task);
    this.remaining -= spent;
    if (task.openEnded && (task.was === undefined || spent > 0))
      this.highestRowCost = Math.max(this.highestRowCost ?? 0, spent);
  }

  private estimateOf({ nanos, openEnded }: RowTask): number {
    return openEnded ? Math.max(nanos, this.highestRowCost ?? Infinity) : nanos;
  }
}

/**
 * Sorts the rows into the order in which they begin. Rows that were interrupted come first. Under a budget, failed rows
 * come before new rows. Otherwise they come last, so that rows which always fail do not open a model's breaker for the
 * rest.
 */
export function inStartOrder(tasks: readonly RowTask[], isBudgeted: boolean): RowTask[] {
  const rank = ({ was, isDue }: RowTask): number => {
    if (!isDue) return 1;
    if (was === "failed") return isBudgeted ? 2 : 4;
    return was === undefined || was === "succeeded" ? 3 : 0;
  };
  return tasks.toSorted((a, b) => rank(a) - rank(b));
}
