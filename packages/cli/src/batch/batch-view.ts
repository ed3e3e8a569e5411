import type { Cost } from "@replicate-agent/engine";
import { type BatchEvent, type BatchProgress, formatUsd } from "@replicate-agent/engine";
import { count, formatForecast } from "../output/format.js";
import type { Output } from "../output/output.js";
import { progressLine, TimeEstimator, withBar } from "./progress-bar.js";

const FRAME_MS = 100;
/** How often a log, which cannot be redrawn, gets a line. */
const LOG_MS = 10_000;
const ERASE_LINE = "\r\x1b[2K";

export interface BatchView {
  show(event: BatchEvent): void;
  /** Updates the cost that is shown, which includes the batch's calls in flight. */
  showCost(cost: Cost): void;
  close(): void;
}

export function batchView(output: Output): BatchView {
  if (!output.isJson) return new ProgressView(output);
  return { show: (event) => output.json(() => event), showCost() {}, close() {} };
}

class ProgressView implements BatchView {
  private latest: (BatchProgress & { readonly due: number }) | undefined;
  private timer: NodeJS.Timeout | undefined;
  private isDrawn = false;

  constructor(private readonly output: Output) {
    output.streams.beforeErr = () => this.erase();
  }

  show(event: BatchEvent): void {
    if (event.type === "batch.started") this.start(event);
    else if (event.type === "row.finished") this.latest = event;
    else if (event.type === "notice") this.output.notice(event.message);
    else this.close();
  }

  showCost(cost: Cost): void {
    if (this.latest) this.latest = { ...this.latest, cost };
  }

  close(): void {
    clearInterval(this.timer);
    this.erase();
  }

  private start({
    workflow,
    rows,
    forecast,
    cost,
    budget,
    offline,
  }: Extract<BatchEvent, { type: "batch.started" }>): void {
    const { output } = this;
    output.print(
      `${workflow}: ${count(rows, "row")}, ${forecast.rows} to run${offline ? ", offline" : ""}`,
      output.colors.bold,
    );
    output.print(`Forecast: ${formatForecast(forecast)}`);
    if (budget !== undefined)
      output.print(
        `Budget: ${formatUsd(budget)}, of which ${formatUsd(cost.usd)} is spent${cost.unpriced > 0 ? `, not counting ${count(cost.unpriced, "unpriced call")}` : ""}`,
      );

    const estimator = new TimeEstimator(forecast.rows);
    const counts = { succeeded: 0, failed: 0, paused: 0, canceled: 0, pending: rows };
    const first = { counts, cost, due: forecast.rows };
    this.latest = first;
    const draw = (): void => {
      const progress = this.latest ?? first;
      const line = progressLine(progress, offline, estimator.msLeft(progress.due));
      if (output.isTerminal)
        output.streams.out(ERASE_LINE + withBar(line, progress, (process.stdout.columns || 80) - 1));
      else output.print(line);
      this.isDrawn = output.isTerminal;
    };
    if (output.isTerminal) draw();
    this.timer = setInterval(draw, output.isTerminal ? FRAME_MS : LOG_MS).unref();
  }

  private erase(): void {
    if (this.isDrawn) this.output.streams.out(ERASE_LINE);
    this.isDrawn = false;
  }
}
