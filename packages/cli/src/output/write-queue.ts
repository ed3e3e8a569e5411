import type { Writable } from "node:stream";

/** How much unwritten output the stream may hold. */
const BUFFER_LENGTH = 65_536;

/**
 * Writes in order, and no faster than the reader reads. A source is asked for a piece only when there is room for it,
 * so a slow reader neither holds up a run nor fills the memory with its text.
 */
export class WriteQueue {
  private readonly write: Writable["write"];
  /** The sources that have pieces left, in order. */
  private readonly sources = new Set<Iterator<string>>();
  private readonly onEmpty: (() => void)[] = [];
  private unwritten = 0;

  constructor(private readonly stream: Writable) {
    this.write = stream.write.bind(stream);
  }

  add(pieces: Iterable<string>): void {
    this.sources.add(pieces[Symbol.iterator]());
    this.pump();
  }

  /** Resolves when everything that was added has been written, or has failed to be. */
  emptied(): Promise<void> {
    return new Promise((resolve) => {
      this.onEmpty.push(resolve);
      this.pump();
    });
  }

  private pump(): void {
    while (this.sources.size > 0 && (this.unwritten === 0 || this.stream.writableLength < BUFFER_LENGTH)) {
      this.unwritten += 1;
      this.write(this.take(), this.written);
    }
    if (this.unwritten === 0) for (const resolve of this.onEmpty.splice(0)) resolve();
  }

  private readonly written = (): void => {
    this.unwritten -= 1;
    this.pump();
  };

  /** Joins the next pieces, so that many short ones take one write. */
  private take(): string {
    let text = "";
    for (const source of this.sources) {
      for (let piece = source.next(); !piece.done; piece = source.next()) {
        text += piece.value;
        if (text.length >= BUFFER_LENGTH) return text;
      }
      this.sources.delete(source);
    }
    return text;
  }
}
