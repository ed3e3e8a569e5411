import { type JournalRecord, ReplicateAgentError } from "@replicate-agent/engine";
import type { ContentTable } from "./content.js";
import type { Database } from "./database.js";
import type { Holders } from "./holders.js";
import { type Packed, pack } from "./packing.js";

/**
 * A record that arrives this long after the last commit is committed at once. Records that arrive sooner are committed
 * together, on the next turn of the event loop at the latest.
 */
const GROUP_MS = 2;
/** A record waits longer if a commit is already queued for the next turn, which then takes it along. */
const QUEUED_GROUP_MS = 50;

/** What one run has appended since the last commit. */
interface PendingWrites {
  /** Each record is already JSON, so that a later change to its values cannot reach the journal. */
  readonly records: Packed[];
  readonly costs: {
    readonly model: string;
    readonly cost: number | null;
    readonly basis: string | undefined;
  }[];
}

/** A write that waits for the next turn of the event loop. */
interface QueuedWrite {
  readonly synced: boolean;
  /** Does the write, and returns the function that reports its result once it is committed. */
  perform(): () => void;
  fail(error: unknown): void;
}

/**
 * Group commit: the journals of all runs that this process holds are written in shared transactions. The run's
 * holder is checked in each, so the records of a run that this store no longer holds are dropped.
 */
export class Writer {
  private readonly pending = new Map<string, PendingWrites>();
  private lastCommit = 0;
  private scheduled: NodeJS.Immediate | undefined;
  private queue: QueuedWrite[] = [];

  constructor(
    private readonly database: Database,
    private readonly holders: Holders,
    private readonly content: ContentTable,
  ) {}

  append(run: string, record: JournalRecord): void {
    const writes = this.pending.get(run) ?? { records: [], costs: [] };
    this.pending.set(run, writes);
    writes.records.push(pack(record));
    // A carried record is a copy of a call that another run paid for, so its cost is already counted there.
    if (record.type === "call.ended" && !record.carried)
      writes.costs.push({ model: record.model, cost: record.cost, basis: record.basis });
    const wait = this.queue.length > 0 ? QUEUED_GROUP_MS : GROUP_MS;
    if (performance.now() - this.lastCommit >= wait) this.tryCommit();
    else this.scheduled ??= setImmediate(() => this.tryCommit());
  }

  /** Syncs the pending records to the disk, and returns whether this store still held the run at that moment. */
  sync(run: string): Promise<boolean> {
    return this.enqueue(() => this.holds(run), true);
  }

  /**
   * Does `work` in one transaction with all other work that is queued in this turn of the event loop, which then also
   * shares one sync. The work may refuse by throwing before it has written anything, which leaves the other work alone.
   */
  enqueue<T>(work: () => T, synced: boolean = false): Promise<T> {
    if (this.queue.length === 0) setImmediate(() => this.commitQueue());
    return new Promise((resolve, reject) => {
      const perform = (): (() => void) => {
        try {
          const result = work();
          return () => resolve(result);
        } catch (error) {
          if (!isRefusal(error)) throw error;
          return () => reject(error);
        }
      };
      this.queue.push({ synced, perform, fail: reject });
    });
  }

  /** Commits the queued work now. A failure goes to those who wait for the work. */
  commitQueue(): void {
    const { queue } = this;
    if (queue.length === 0) return;
    this.queue = [];
    const synced = queue.some((write) => write.synced);
    try {
      const reports = this.commit(synced, () => {
        // SQLite syncs only a transaction that writes.
        if (synced) this.database.run("UPDATE sqlite_sequence SET seq = seq + 1");
        return queue.map(({ perform }) => perform());
      });
      for (const report of reports) report();
    } catch (error) {
      for (const { fail } of queue) fail(error);
    }
  }

  /** Runs `work` in one transaction with the pending records. If the transaction fails, the records stay pending. */
  commit<T>(synced: boolean, work: () => T): T {
    clearImmediate(this.scheduled);
    this.scheduled = undefined;
    try {
      const result = this.database.transaction(synced, () => {
        this.write();
        return work();
      });
      this.pending.clear();
      return result;
    } finally {
      this.lastCommit = performance.now();
    }
  }

  /** Commits the pending records, so that a read sees everything that was appended, to this run or else to any. */
  flush(run?: string): void {
    if (run === undefined ? this.pending.size > 0 : this.pending.has(run)) this.commit(false, () => {});
  }

  private tryCommit(): void {
    try {
      this.flush();
    } catch {
      // The next sync meets the same fault, and stops its run before the run spends any money.
    }
    clearImmediate(this.scheduled);
    this.scheduled = undefined;
  }

  private holds(run: string): boolean {
    const sql = "SELECT 1 FROM runs WHERE id = ? AND holder = ?";
    return this.database.get(sql, run, this.holders.ownId ?? null) !== undefined;
  }

  private write(): void {
    const holder = this.holders.ownId ?? null;
    const sql = "INSERT INTO journal (run, records) SELECT id, ? FROM runs WHERE id = ? AND holder = ?";
    for (const [run, { records, costs }] of this.pending) {
      if (this.database.run(sql, `[${records.map(({ json }) => json).join()}]`, run, holder) === 0) continue;
      for (const { parts } of records) this.content.add(run, parts);
      this.addCosts(run, costs);
    }
  }

  private addCosts(run: string, costs: PendingWrites["costs"]): void {
    for (const { model, cost, basis } of costs) {
      this.database.run(
        `INSERT INTO costs VALUES (?, ?, 1, ?, ?, ?, ?) ON CONFLICT DO UPDATE
         SET calls = calls + 1, nanos = nanos + excluded.nanos, unpriced = unpriced + excluded.unpriced,
             billed = billed + excluded.billed, computed = computed + excluded.computed`,
        run,
        model,
        cost ?? 0,
        cost === null ? 1 : 0,
        basis === "billed" ? cost : 0,
        basis === "computed" ? cost : 0,
      );
    }
  }
}

function isRefusal(error: unknown): boolean {
  return ReplicateAgentError.isInstance(error) && ["run_held", "unknown_run"].includes(error.code);
}
