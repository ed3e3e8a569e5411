import { proxyActivities } from "@temporalio/workflow";
import type { Activities, LogChunk, LogTail, PassEnding } from "../protocol.js";

/** Temporal limits a payload to 2 MB, and a character takes up to three bytes. */
const MAX_PAYLOAD_CHARACTERS = 300_000;

const { archive } = proxyActivities<Activities>({
  startToCloseTimeout: "30s",
  retry: { maximumInterval: "5s" },
  allowEagerDispatch: false,
});

/** The part of a run's log that is only in Temporal's history so far. */
export class UnarchivedLog {
  private from: number;
  private readonly chunks: LogChunk[] = [];
  private readonly sizes: number[] = [];
  private size = 0;

  constructor(
    private readonly run: string,
    { from, batches: chunks }: LogTail,
  ) {
    this.from = from;
    for (const chunk of chunks) this.add(chunk);
  }

  get length(): number {
    return this.from + this.chunks.length;
  }

  get isFull(): boolean {
    return this.size > MAX_PAYLOAD_CHARACTERS;
  }

  add(chunk: LogChunk): void {
    const size = JSON.stringify(chunk).length;
    this.chunks.push(chunk);
    this.sizes.push(size);
    this.size += size;
  }

  /**
   * Returns the unarchived chunks that follow the first `chunksRead` chunks of the log. The given participant's own
   * chunks are returned empty, because the participant already has their entries.
   */
  after(chunksRead: number, participantId?: string): LogTail {
    const from = Math.max(chunksRead, this.from);
    const chunks = this.chunks.slice(from - this.from);
    return {
      from,
      batches: chunks.map((chunk) =>
        participantId && chunk.by === participantId ? { by: participantId, entries: [] } : chunk,
      ),
    };
  }

  /** Moves as many chunks as fit in one payload to the shared folder. The ending is sent only with the last chunks. */
  async archive(ending?: PassEnding): Promise<void> {
    let count = 0;
    let size = 0;
    while (count < this.chunks.length && size <= MAX_PAYLOAD_CHARACTERS) {
      size += this.sizes[count] as number;
      count += 1;
    }
    const tail = { from: this.from, batches: this.chunks.slice(0, count) };
    if (ending && count === this.chunks.length) await archive(this.run, tail, ending);
    else await archive(this.run, tail);
    this.from += count;
    this.size -= size;
    this.chunks.splice(0, count);
    this.sizes.splice(0, count);
  }

  get isEmpty(): boolean {
    return this.chunks.length === 0;
  }
}
