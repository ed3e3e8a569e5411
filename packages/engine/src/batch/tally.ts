import { type Cost, toNanos, toUsd } from "../calls/cost.js";
import type { Spent } from "./spending.js";
import type { Task } from "./survey.js";
import type { BatchProgress, Forecast, RowResult } from "./types.js";

/** Keeps count of a pass. It holds no outputs, so it stays small. */
export class Tally {
  readonly results: Map<Task, RowResult> = new Map();
  readonly forecast: Forecast;
  due: number;
  private readonly counts = { succeeded: 0, failed: 0, paused: 0, canceled: 0, pending: 0 };
  private nanos: number;
  private unpriced: number;

  constructor(
    tasks: readonly Task[],
    private readonly before: ReadonlyMap<string, Spent>,
  ) {
    this.counts.pending = tasks.length;
    this.due = tasks.filter(({ isDue }) => isDue).length;
    this.nanos = sum(before.values(), ({ nanos }) => nanos);
    this.unpriced = sum(before.values(), ({ unpriced }) => unpriced);
    this.forecast = {
      rows: this.due,
      usd: toUsd(sum(tasks, ({ nanos }) => nanos)),
      unpriced: sum(tasks, ({ unpriced }) => unpriced),
      openEnded: tasks.some(({ openEnded }) => openEnded),
    };
  }

  get cost(): Cost {
    return { usd: toUsd(this.nanos), unpriced: this.unpriced };
  }

  get progress(): BatchProgress {
    return { counts: { ...this.counts }, cost: this.cost };
  }

  /** Gives what the row has cost in this pass, in nanodollars. */
  add(task: Task, result: RowResult): number {
    const before = this.before.get(result.run ?? "");
    const spent = toNanos(result.cost.usd) - (before?.nanos ?? 0);
    this.results.set(task, result);
    this.nanos += spent;
    this.unpriced += result.cost.unpriced - (before?.unpriced ?? 0);
    this.counts.pending -= 1;
    this.counts[result.status] += 1;
    if (task.isDue) this.due -= 1;
    return spent;
  }
}

function sum<T>(items: Iterable<T>, amountOf: (item: T) => number): number {
  return Array.from(items, amountOf).reduce((total, amount) => total + amount, 0);
}
