import type { Cost } from "@replicate-agent/engine";
import { formatElapsed, formatSpent } from "../output/format.js";
import type { Output, Style } from "../output/output.js";
import { oneLine, printable } from "../output/safe-text.js";
import { truncate, wrap } from "../output/width.js";
import { drawSteps } from "../overview/draw-steps.js";
import { FRAME_MS, LiveRegion, terminalWindow, type Window } from "../overview/live-region.js";
import { StepTally } from "../overview/step-tally.js";
import type { Block, Layout, ShownStep, Tone } from "./layout.js";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const MAX_STREAMS = 3;
const MAX_TEXT_LINES = 8;
/** How much of the end of a step's text is kept, which is more than is shown of it. */
const TAIL_LENGTH = 2000;

/** Keeps an overview of the run at the bottom of the window, and prints finished text and errors above it. */
export class TerminalLayout implements Layout {
  private readonly tally = new StepTally();
  private readonly live: LiveRegion;
  private readonly styles: Record<Tone, Style>;
  /** The end of the text of each step that is streaming. */
  private readonly tails = new Map<string, string>();
  /** How far each running step has come, if it has said. */
  private readonly fractions = new Map<string, number>();
  private cost: Cost = { usd: 0, unpriced: 0 };
  private startedAt = 0;
  /** Whether steps have ended that only the overview tells of, so that it must stay when the run stops. */
  private mustStay = false;

  readonly listeners: Layout["listeners"] = {
    onProgress: (progress) => {
      this.tally.add(progress);
      if (progress.type !== "started") return;
      this.cost = progress.cost;
      this.startedAt = performance.now();
      this.live.start();
    },
    onCost: (cost) => {
      this.cost = cost;
    },
  };

  constructor(
    private readonly output: Output,
    private readonly offline: boolean,
  ) {
    const { colors, streams } = output;
    this.styles = { plain: colors.cyan, good: colors.green, bad: colors.red, quiet: colors.dim };
    this.live = new LiveRegion(streams, (window) => this.draw(window));
  }

  block({ title, body = [], tone }: Block): void {
    this.live.printAbove(`${this.styles[tone](oneLine(title))}\n${[...body].join("")}\n`);
  }

  stepStarted({ path }: ShownStep): void {
    this.tails.delete(path);
  }

  stepText(path: string, text: string): void {
    this.tails.set(path, ((this.tails.get(path) ?? "") + text).slice(-TAIL_LENGTH));
  }

  stepProgress(path: string, fraction: number): void {
    this.fractions.set(path, fraction);
  }

  stepEnded({ path }: ShownStep, block: Block): void {
    this.fractions.delete(path);
    this.tails.delete(path);
    if (block.isRoutine) this.mustStay = true;
    else this.block(block);
  }

  standAside<T>(ask: () => Promise<T>): Promise<T> {
    return this.live.standAside(ask);
  }

  close(): void {
    this.live.close();
    if (!this.mustStay) return;
    this.mustStay = false;
    const lines = drawSteps(
      this.tally.lines(),
      { ...terminalWindow(), height: Infinity },
      this.output.colors,
    );
    this.live.printAbove(`${lines.join("\n")}\n\n`);
  }

  private draw({ width, height }: Window): string[] {
    const elapsed = performance.now() - this.startedAt;
    const spinner = SPINNER[Math.floor(elapsed / FRAME_MS) % SPINNER.length];
    const progress = Array.from(
      this.fractions,
      ([path, fraction]) => `${oneLine(path)} ${Math.round(100 * fraction)}%`,
    );
    const status = [
      `${spinner} ${formatElapsed(elapsed)}`,
      formatSpent(this.cost, this.offline),
      ...progress,
    ].join(" · ");
    const table = drawSteps(this.tally.lines(), { width, height: height - 1 }, this.output.colors);
    return [
      ...this.drawText({ width, height: height - table.length - 1 }),
      ...table,
      truncate(status, width),
    ];
  }

  /** Shows the latest lines of the first few steps that are streaming, if the overview leaves room for them. */
  private drawText({ width, height }: Window): string[] {
    const streams = [...this.tails].slice(0, Math.min(MAX_STREAMS, Math.floor(height / 3)));
    const lines = Math.min(MAX_TEXT_LINES, Math.floor(height / streams.length) - 2);
    return streams.flatMap(([path, tail]) => [
      this.output.colors.yellow(truncate(`… ${oneLine(path)}`, width)),
      ...wrap(printable(tail).trim(), width).slice(-lines),
      "",
    ]);
  }
}
