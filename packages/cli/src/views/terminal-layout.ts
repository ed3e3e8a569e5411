import type { Output, Style } from "../output/output.js";
import { drawPanel } from "../output/panel.js";
import { oneLine } from "../output/safe-text.js";
import type { Block, Layout, Tone } from "./layout.js";
import { drawLiveSteps, type LiveStep, type Window } from "./live-steps.js";

const ERASE_LINE_ABOVE = "\x1b[1A\x1b[2K";
const FRAME_MS = 100;
const MAX_WIDTH = 120;
const MIN_WIDTH = 12;
/** How much of the end of a step's text is kept, which is more than its live panel can show. */
const TAIL_LENGTH = 2000;

/** Redraws the running steps at the bottom of the window, and prints everything else permanently above them. */
export class TerminalLayout implements Layout {
  private readonly running = new Map<string, LiveStep>();
  private readonly styles: Record<Tone, Style>;
  private liveHeight = 0;
  /** What has been held back while a person is asked something. */
  private buffered: string[] | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly output: Output) {
    const { colors, streams } = output;
    this.styles = { plain: colors.cyan, good: colors.green, bad: colors.red, quiet: colors.dim };
    streams.beforeErr = () => this.erase();
  }

  block(block: Block): void {
    this.printPermanently(this.draw(block));
  }

  stepStarted(heading: string): void {
    const startedAt = this.running.get(heading)?.startedAt ?? performance.now();
    this.running.set(heading, { heading, startedAt, text: "" });
    this.timer ??= setInterval(() => this.redraw(), FRAME_MS).unref();
  }

  stepText(heading: string, text: string): void {
    const step = this.running.get(heading);
    if (step) step.text = (step.text + text).slice(-TAIL_LENGTH);
  }

  stepEnded(heading: string, block: Block): void {
    this.running.delete(heading);
    this.printPermanently([this.output.colors.bold(oneLine(heading)), ...this.draw(block)]);
  }

  async standAside<T>(ask: () => Promise<T>): Promise<T> {
    this.erase();
    this.buffered = [];
    try {
      return await ask();
    } finally {
      this.flushBuffered();
    }
  }

  close(): void {
    this.flushBuffered();
    clearInterval(this.timer);
    this.erase();
  }

  private draw({ title, body, tone }: Block): string[] {
    const border = this.styles[tone];
    return body
      ? drawPanel({ title, body: [...body].join(""), border, width: window().width })
      : [border(oneLine(title))];
  }

  private printPermanently(lines: readonly string[]): void {
    this.erase();
    const text = `${lines.join("\n")}\n\n`;
    if (this.buffered) this.buffered.push(text);
    else this.output.streams.out(text);
  }

  private flushBuffered(): void {
    this.output.streams.out(this.buffered?.join("") ?? "");
    this.buffered = undefined;
  }

  private redraw(): void {
    if (this.buffered) return;
    this.replaceLive(
      drawLiveSteps([...this.running.values()], window(), performance.now(), this.output.colors),
    );
  }

  private erase(): void {
    this.replaceLive([]);
  }

  /**
   * Replaces the live lines in one write, so that nothing flickers. The cursor is never hidden, because a process that
   * is killed could not show it again.
   */
  private replaceLive(lines: readonly string[]): void {
    const erasure = this.liveHeight > 0 ? `\r\x1b[2K${ERASE_LINE_ABOVE.repeat(this.liveHeight)}` : "";
    this.output.streams.out(erasure + lines.map((line) => `${line}\n`).join(""));
    this.liveHeight = lines.length;
  }
}

/** The last column and row stay free: writing there wraps or scrolls. A terminal of unknown size reports 0. */
function window(): Window {
  const { columns, rows } = process.stdout;
  return { width: Math.max(MIN_WIDTH, Math.min((columns || 80) - 1, MAX_WIDTH)), height: (rows || 24) - 1 };
}
