import { type BatchEvent, type BatchOptions, type BatchProgress, formatUsd } from "@replicate-agent/engine";
import { count, formatForecast } from "../output/format.js";
import type { Output } from "../output/output.js";
import { drawSteps } from "../overview/draw-steps.js";
import { LiveRegion } from "../overview/live-region.js";
import { StepTally } from "../overview/step-tally.js";
import { progressLine, TimeEstimator, withBar } from "./progress-bar.js";
import type { RowErrors } from "./row-errors.js";

/** How often a log, which cannot be redrawn, gets a line. */
const LOG_MS = 10_000;

export interface BatchView {
  /** What the view wants to be told by the runtime, besides the events. */
  readonly listeners: Pick<BatchOptions, "onCost" | "onProgress">;
  show(event: BatchEvent): void;
  close(): void;
}

export function batchView(output: Output, errors: RowErrors): BatchView {
  if (!output.isJson) return new ProgressView(output, errors);
  return { listeners: {}, show: (event) => output.json(() => event), close() {} };
}

/** On a terminal, an overview of the steps and a progress bar. Otherwise, a line now and then. */
class ProgressView implements BatchView {
  readonly listeners: BatchView["listeners"];
  private readonly tally = new StepTally();
  private latest: (BatchProgress & { readonly due: number }) | undefined;
  private live: LiveRegion | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly output: Output,
    private readonly errors: RowErrors,
  ) {
    this.listeners = {
      onCost: (cost) => {
        if (this.latest) this.latest = { ...this.latest, cost };
      },
      onProgress: output.isTerminal ? (progress) => this.tally.add(progress) : undefined,
    };
  }

  show(event: BatchEvent): void {
    if (event.type === "batch.started") this.start(event);
    else if (event.type === "row.finished") {
      this.latest = event;
      if (this.live && event.row.status === "failed") this.errors.print(event.row);
    } else if (event.type === "notice") this.output.notice(event.message);
    else this.close();
  }

  close(): void {
    clearInterval(this.timer);
    this.live?.close();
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
    const lineOf = (progress: typeof first): string =>
      progressLine(progress, offline, estimator.msLeft(progress.due));
    if (!output.isTerminal) {
      this.timer = setInterval(() => output.print(lineOf(this.latest ?? first)), LOG_MS).unref();
      return;
    }
    this.live = new LiveRegion(output.streams, ({ width, height }) => {
      const progress = this.latest ?? first;
      const status = withBar(lineOf(progress), progress, width).slice(0, height);
      const window = { width, height: height - status.length };
      return [...drawSteps(this.tally.lines(progress.due), window, output.colors), ...status];
    });
    this.live.start();
  }
}
