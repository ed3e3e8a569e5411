import type { RowTask } from "./validate-rows.js";

/**
 * Decides when another row may begin: while there is a free lane, and the budget covers the rows in flight to their
 * ends. A row that does not fit runs alone, as far as the budget takes it. Amounts are nanodollars.
 */
export class RowLimiter {
  private readonly inFlight = new Map<RowTask, number>();
  /** The most that a row has cost in this pass, which stands in for a forecast that has no upper end. */
  private dearest: number | undefined;

  constructor(
    private readonly concurrency: number,
    private left: number,
  ) {}

  admits(task: RowTask): boolean {
    if (this.inFlight.size === 0) return true;
    const promised = [...this.inFlight.values()].reduce((sum, nanos) => sum + nanos, this.shareOf(task));
    return this.inFlight.size < this.concurrency && (!task.isDue || promised <= this.left);
  }

  begin(task: RowTask): void {
    this.inFlight.set(task, this.shareOf(task));
  }

  end(task: RowTask, spent: number): void {
    this.inFlight.delete(task);
    this.left -= spent;
    if (task.openEnded && (task.was === undefined || spent > 0))
      this.dearest = Math.max(this.dearest ?? 0, spent);
  }

  private shareOf({ nanos, openEnded }: RowTask): number {
    return openEnded ? Math.max(nanos, this.dearest ?? Infinity) : nanos;
  }
}

/**
 * Rows that were cut short come first. Failed rows are next under a budget, and otherwise last, so that rows which
 * always fail do not open a model's breaker for the rest.
 */
export function inTurnOrder(tasks: readonly RowTask[], isBudgeted: boolean): RowTask[] {
  const rank = ({ was, isDue }: RowTask): number => {
    if (!isDue) return 1;
    if (was === "failed") return isBudgeted ? 2 : 4;
    return was === undefined || was === "succeeded" ? 3 : 0;
  };
  return tasks.toSorted((a, b) => rank(a) - rank(b));
}
