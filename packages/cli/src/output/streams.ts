import { Writable } from "node:stream";
import { StringDecoder } from "node:string_decoder";
import { printable } from "./safe-text.js";
import { WriteQueue } from "./write-queue.js";

/** The reader has gone, as with `| head` or a closed terminal. A run carries on without it. */
const READER_GONE = ["EPIPE", "EIO", "ECONNRESET"];

/**
 * Takes over the process's standard streams. Whatever other code prints, such as a handler's `console.log`, is sent to
 * stderr in whole, printable lines.
 */
export class Streams {
  /** Writes straight to stdout, for a protocol that has the stream to itself. */
  readonly rawOut: typeof process.stdout.write = process.stdout.write.bind(process.stdout);
  /** Called before each write to stderr, so that a live display can make room. */
  beforeErr: (() => void) | undefined;
  private readonly stdout = new WriteQueue(process.stdout);
  private readonly stderr = process.stderr.write.bind(process.stderr);
  private unfinishedLine = "";
  private failure: Error | undefined;

  constructor() {
    process.stderr.on("error", () => {});
    process.stdout.on("error", (error: NodeJS.ErrnoException) => {
      if (!READER_GONE.includes(error.code ?? "")) this.failure ??= error;
    });
    const decoder = new StringDecoder();
    const otherOutput = new Writable({
      write: (chunk, _encoding, done) => {
        this.divert(decoder.write(chunk));
        done();
      },
    });
    // Nobody listens for this stream's `drain`, so it must never ask a writer to wait.
    const write = (...args: unknown[]): boolean => {
      Reflect.apply(otherOutput.write, otherOutput, args);
      return true;
    };
    process.stdout.write = write;
    process.stderr.write = write;
  }

  /** Writes to stdout. Pieces are asked for only as fast as the reader takes them. */
  out(text: string | Iterable<string>): void {
    this.stdout.add(typeof text === "string" ? [text] : text);
  }

  err(text: string): void {
    this.beforeErr?.();
    this.stderr(text);
  }

  /** Waits for slow readers. False if stdout could not be written, as on a full disk. */
  async flush(): Promise<boolean> {
    if (this.unfinishedLine) this.divert("\n");
    await this.stdout.emptied();
    await new Promise((done) => this.rawOut("", () => setImmediate(done)));
    if (this.failure) this.err(`error: Cannot write the output: ${this.failure.message}\n`);
    await new Promise((done) => this.stderr("", done));
    return !this.failure;
  }

  private divert(text: string): void {
    const end = text.lastIndexOf("\n") + 1;
    if (end > 0) this.err(printable(this.unfinishedLine + text.slice(0, end)));
    this.unfinishedLine = (end > 0 ? "" : this.unfinishedLine) + text.slice(end);
  }
}
