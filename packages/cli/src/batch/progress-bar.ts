import type { BatchProgress } from "@replicate-agent/engine";
import { formatElapsed, formatSpent } from "../output/format.js";
import { wrap } from "../output/width.js";

const BAR_CELLS = 24;

/** Such as `120 done, 2 failed, 378 to go`. */
export function formatCounts({ counts }: BatchProgress, pending: string = "to go"): string {
  const others = [
    [counts.paused, "paused"],
    [counts.canceled, "canceled"],
    [counts.pending, pending],
  ].flatMap(([amount, label]) => (amount ? [`${amount} ${label}`] : []));
  return [`${counts.succeeded} done`, `${counts.failed} failed`, ...others].join(", ");
}

/**
 * Estimates the time left from the rows that have work to do. The other rows only replay, which takes almost no time.
 */
export class TimeEstimator {
  private readonly startedAt = performance.now();

  constructor(private readonly dueAtFirst: number) {}

  msLeft(due: number): number | undefined {
    const finished = this.dueAtFirst - due;
    return finished > 0 && due > 0 ? ((performance.now() - this.startedAt) / finished) * due : undefined;
  }
}

export function progressLine(progress: BatchProgress, offline: boolean, msLeft: number | undefined): string {
  const left = msLeft === undefined ? "" : ` · ${formatElapsed(msLeft + 999)} left`;
  return `${formatCounts(progress)} · ${formatSpent(progress.cost, offline)}${left}`;
}

/** Puts a progress bar before the line. In a narrow window the bar shrinks, or is left out and the line is wrapped. */
export function withBar(line: string, { counts }: BatchProgress, width: number): string[] {
  const cells = Math.min(BAR_CELLS, width - line.length - 1);
  if (cells < 5) return wrap(line, width);
  const total = Object.values(counts).reduce((sum, amount) => sum + amount);
  const filled = Math.floor(cells * (1 - counts.pending / total));
  return [`${"█".repeat(filled)}${"░".repeat(cells - filled)} ${line}`];
}
