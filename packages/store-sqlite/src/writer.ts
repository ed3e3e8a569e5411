import type { JournalRecord } from "@replicate-agent/engine";
import type { Database } from "./database.js";
import type { Holders } from "./holders.js";

/**
 * A record that arrives this long after the last commit is committed at once. Records that arrive sooner are committed
 * together, on the next turn of the event loop at the latest.
 */
const GROUP_MS = 2;

/** What one run has appended since the last commit. */
interface PendingWrites {
  /** Each record is already JSON, so that a later change to its values cannot reach the journal. */
  readonly records: string[];
  readonly costs: { readonly model: string; readonly cost: number | null }[];
}

/**
 * Group commit: the journals of all runs that this process holds are written in shared transactions. Each statement
 * checks the run's holder, so the records of a run that this store no longer holds are dropped.
 */
export class Writer {
  private readonly pending = new Map<string, PendingWrites>();
  private lastCommit = 0;
  private scheduled: NodeJS.Immediate | undefined;
  private syncing: Promise<string[]> | undefined;
  private readonly runsToSync = new Set<string>();

  constructor(
    private readonly database: Database,
    private readonly holders: Holders,
  ) {}

  append(run: string, record: JournalRecord): void {
    const writes = this.pending.get(run) ?? { records: [], costs: [] };
    this.pending.set(run, writes);
    writes.records.push(JSON.stringify(record));
    // A carried record is a copy of a call that another run paid for, so its cost is already counted there.
    if (record.type === "call.ended" && !record.carried)
      writes.costs.push({ model: record.model, cost: record.cost });
    if (performance.now() - this.lastCommit >= GROUP_MS) this.tryCommit();
    else this.scheduled ??= setImmediate(() => this.tryCommit());
  }

  /**
   * Syncs the pending records to the disk, and returns whether this store still held the run at that moment. Runs that
   * ask in the same turn of the event loop share one sync.
   */
  async sync(run: string): Promise<boolean> {
    this.runsToSync.add(run);
    this.syncing ??= new Promise((resolve) => setImmediate(resolve)).then(() => {
      const runs = [...this.runsToSync];
      this.runsToSync.clear();
      this.syncing = undefined;
      return this.commit(true, () => {
        // SQLite syncs only a transaction that writes.
        this.database.run("UPDATE sqlite_sequence SET seq = seq + 1");
        return runs.filter((id) => !this.holds(id));
      });
    });
    return !(await this.syncing).includes(run);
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

  /** Commits the pending records, so that a read sees everything that was appended. */
  flush(): void {
    if (this.pending.size > 0) this.commit(false, () => {});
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
    return this.database.all(sql, run, this.holders.ownId ?? null).length > 0;
  }

  private write(): void {
    const holder = this.holders.ownId ?? null;
    const sql = "INSERT INTO journal (run, records) SELECT id, ? FROM runs WHERE id = ? AND holder = ?";
    for (const [run, { records, costs }] of this.pending) {
      this.database.run(sql, `[${records.join()}]`, run, holder);
      this.addCosts(run, holder, costs);
    }
  }

  private addCosts(run: string, holder: string | null, costs: PendingWrites["costs"]): void {
    for (const { model, cost } of costs) {
      this.database.run(
        `INSERT INTO costs SELECT id, ?, 1, ?, ? FROM runs WHERE id = ? AND holder = ? ON CONFLICT DO UPDATE
         SET calls = calls + 1, nanos = nanos + excluded.nanos, unpriced = unpriced + excluded.unpriced`,
        model,
        cost ?? 0,
        cost === null ? 1 : 0,
        run,
        holder,
      );
    }
  }
}
