import { proxyActivities } from "@temporalio/workflow";
import type { Activities, Batch, Ending, Tail } from "../protocol.js";

/** A payload may have 2 MB, and a character takes up to three bytes. */
const MOST_CHARACTERS = 300_000;

const { archive } = proxyActivities<Activities>({
  startToCloseTimeout: "30s",
  retry: { maximumInterval: "5s" },
  allowEagerDispatch: false,
});

/** The part of a run's log that is only in Temporal's history so far. */
export class Log {
  private from: number;
  private readonly batches: Batch[] = [];
  private readonly sizes: number[] = [];
  private size = 0;

  constructor(
    private readonly run: string,
    { from, batches }: Tail,
  ) {
    this.from = from;
    for (const batch of batches) this.add(batch);
  }

  get length(): number {
    return this.from + this.batches.length;
  }

  get isFull(): boolean {
    return this.size > MOST_CHARACTERS;
  }

  add(batch: Batch): void {
    const size = JSON.stringify(batch).length;
    this.batches.push(batch);
    this.sizes.push(size);
    this.size += size;
  }

  /** What comes after the first `has` batches, as far as it is here. A session's own are left empty. */
  after(has: number, session?: string): Tail {
    const from = Math.max(has, this.from);
    const batches = this.batches.slice(from - this.from);
    return {
      from,
      batches: batches.map((batch) =>
        session && batch.by === session ? { by: session, entries: [] } : batch,
      ),
    };
  }

  /** Moves as much as one payload takes to the shared folder. The ending goes only with the last of it. */
  async archive(ending?: Ending): Promise<void> {
    let count = 0;
    let size = 0;
    while (count < this.batches.length && size <= MOST_CHARACTERS) size += this.sizes[count++] as number;
    const tail = { from: this.from, batches: this.batches.slice(0, count) };
    await (ending && count === this.batches.length
      ? archive(this.run, tail, ending)
      : archive(this.run, tail));
    this.from += count;
    this.size -= size;
    this.batches.splice(0, count);
    this.sizes.splice(0, count);
  }

  get isEmpty(): boolean {
    return this.batches.length === 0;
  }
}
