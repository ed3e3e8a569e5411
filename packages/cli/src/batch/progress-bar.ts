import type { BatchProgress } from "@replicate-agent/engine";
import { formatCost, formatElapsed } from "../output/format.js";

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
  const { inFlight, ...cost } = progress.cost;
  const spent = inFlight ? " spent or reserved" : " spent";
  return `${formatCounts(progress)} · ${formatCost(cost, offline)}${offline ? "" : spent}${left}`;
}

/** Puts a progress bar before the line. In a narrow window the bar shrinks or is left out, so that the text fits. */
export function withBar(line: string, { counts }: BatchProgress, width: number): string {
  const cells = Math.min(BAR_CELLS, width - line.length - 1);
  if (cells < 5) return line.slice(0, width);
  const total = Object.values(counts).reduce((sum, amount) => sum + amount);
  const filled = Math.floor(cells * (1 - counts.pending / total));
  return `${"█".repeat(filled)}${"░".repeat(cells - filled)} ${line}`;
}
