import type { Streams } from "../output/streams.js";

const ERASE_LINE_ABOVE = "\x1b[1A\x1b[2K";
export const FRAME_MS = 100;
const MIN_WIDTH = 12;

export interface Window {
  readonly width: number;
  readonly height: number;
}

/** The lines at the bottom of a terminal that are drawn again and again, below everything that is printed for good. */
export class LiveRegion {
  private lines: readonly string[] = [];
  /** What has been held back while a person is asked something. */
  private buffered: string[] | undefined;
  private timer: NodeJS.Timeout | undefined;

  /** @param draw Gives lines that fit the window. */
  constructor(
    private readonly streams: Streams,
    private readonly draw: (window: Window) => readonly string[],
  ) {
    streams.beforeErr = () => this.replace([]);
  }

  start(): void {
    const redraw = (): void => this.replace(this.buffered ? [] : this.draw(terminalWindow()));
    this.timer ??= setInterval(redraw, FRAME_MS).unref();
    redraw();
  }

  printAbove(text: string): void {
    if (this.buffered) this.buffered.push(text);
    else this.replace(this.lines, text);
  }

  async standAside<T>(ask: () => Promise<T>): Promise<T> {
    this.replace([]);
    this.buffered = [];
    try {
      return await ask();
    } finally {
      this.flushBuffered();
    }
  }

  close(): void {
    clearInterval(this.timer);
    this.replace([]);
    this.flushBuffered();
  }

  private flushBuffered(): void {
    this.streams.out(this.buffered ?? []);
    this.buffered = undefined;
  }

  /**
   * Replaces the live lines in one write, so that nothing flickers. The cursor is never hidden, because a process that
   * is killed could not show it again.
   */
  private replace(lines: readonly string[], above: string = ""): void {
    const erasure = this.lines.length > 0 ? `\r\x1b[2K${ERASE_LINE_ABOVE.repeat(this.lines.length)}` : "";
    const text = erasure + above + lines.map((line) => `${line}\n`).join("");
    if (text !== "") this.streams.out(text);
    this.lines = lines;
  }
}

/** The last column and row stay free: writing there wraps or scrolls. A terminal of unknown size reports 0. */
export function terminalWindow(): Window {
  const { columns, rows } = process.stdout;
  return { width: Math.max(MIN_WIDTH, (columns || 80) - 1), height: Math.max(1, (rows || 24) - 1) };
}
