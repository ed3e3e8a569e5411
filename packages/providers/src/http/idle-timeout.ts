/** A signal that aborts with its parent, or when nothing has happened for a while. */
export class IdleTimeout {
  private readonly controller = new AbortController();
  private readonly timer: NodeJS.Timeout;
  readonly signal: AbortSignal = this.controller.signal;

  constructor(
    ms: number,
    private readonly parent?: AbortSignal,
  ) {
    parent?.throwIfAborted();
    parent?.addEventListener("abort", this.end);
    this.timer = setTimeout(() => this.controller.abort(new Error(`nothing arrived for ${ms / 1000} s`)), ms);
  }

  readonly restart = (): void => void this.timer.refresh();

  /** Passes a body on, counting each chunk as a sign of life. */
  async *watch(body: AsyncIterable<Uint8Array> | null): AsyncGenerator<Uint8Array> {
    for await (const chunk of body ?? []) {
      this.restart();
      yield chunk;
    }
  }

  /** Ends the watch over a request whose body has been read, or has failed. */
  stop(): void {
    clearTimeout(this.timer);
    this.parent?.removeEventListener("abort", this.end);
  }

  /** Like `stop`, but also closes a connection whose body was not read. */
  readonly end = (): void => {
    this.stop();
    this.controller.abort(this.parent?.reason);
  };
}
