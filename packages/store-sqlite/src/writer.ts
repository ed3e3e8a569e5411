import type { JournalRecord } from "@replicate-agent/engine";
import type { Database } from "./database.js";
import type { Holders } from "./holders.js";

/** A record that comes this long after the last commit is committed at once. Quicker ones go in groups. */
const GROUP_MS = 2;
/** Runs take turns, so with many at once a group needs longer to hold more than one record of each. */
const GROUP_MS_A_RUN = 0.03;
/** A statement costs more than its row, so many runs' records go in one. */
const ROWS_A_STATEMENT = 16;

interface Batch {
  readonly records: string[];
  readonly costs: { readonly model: string; readonly cost: number | null }[];
}

interface Change {
  readonly make: () => void;
  readonly resolve: () => void;
  readonly reject: (error: unknown) => void;
}

/**
 * Commits the journals of all runs that this process holds, in shared transactions. Each statement checks the run's
 * holder, and drops the records of a run that is no longer this store's.
 */
export class Writer {
  private readonly batches = new Map<string, Batch>();
  private lastCommit = 0;
  private scheduled: NodeJS.Immediate | undefined;
  private syncing: Promise<string[]> | undefined;
  private readonly runsToSync = new Set<string>();
  private readonly changes: Change[] = [];

  constructor(
    private readonly database: Database,
    private readonly holders: Holders,
  ) {}

  append(run: string, record: JournalRecord): void {
    const batch = this.batches.get(run) ?? { records: [], costs: [] };
    this.batches.set(run, batch);
    batch.records.push(JSON.stringify(record));
    if (record.type === "call.ended") batch.costs.push({ model: record.model, cost: record.cost });
    if (performance.now() - this.lastCommit >= GROUP_MS + this.batches.size * GROUP_MS_A_RUN)
      this.tryCommit();
    else this.scheduled ??= setImmediate(() => this.tryCommit());
  }

  /**
   * Gives whether this store still held the run at the sync. Calls that ask in the same turn of the event loop share
   * one write to the disk.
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
        return this.notHeld(runs);
      });
    });
    return !(await this.syncing).includes(run);
  }

  /** Like `commit`, but the changes that runs ask for together share one transaction. */
  change(make: () => void): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.changes.push({ make, resolve, reject }) > 1) return;
      process.nextTick(() => this.commitChanges(this.changes.splice(0)));
    });
  }

  /** Commits what is waiting, together with `more`. If that fails, the records stay for the next try. */
  commit<T>(synced: boolean, more: () => T): T {
    clearImmediate(this.scheduled);
    this.scheduled = undefined;
    try {
      const result = this.database.transaction(synced, () => {
        this.write();
        return more();
      });
      this.batches.clear();
      return result;
    } finally {
      this.lastCommit = performance.now();
    }
  }

  /** So that reads see all that was appended. */
  flush(): void {
    if (this.batches.size > 0) this.commit(false, () => {});
  }

  private commitChanges(changes: readonly Change[]): void {
    try {
      this.commit(false, () => changes.map(({ make }) => make()));
      for (const { resolve } of changes) resolve();
    } catch (error) {
      // Each is tried alone, so that one's fault is not the others'.
      if (changes.length > 1) for (const change of changes) this.commitChanges([change]);
      else changes[0]?.reject(error);
    }
  }

  private tryCommit(): void {
    try {
      this.flush();
    } catch {
      // The next sync meets the same fault, and stops its run before it spends.
    }
    clearImmediate(this.scheduled);
    this.scheduled = undefined;
  }

  private notHeld(runs: readonly string[]): string[] {
    // This update changes nothing. libsql counts its rows much faster than it returns those of a query.
    const sql = "UPDATE runs SET holder = holder WHERE id = ? AND holder = ?";
    return runs.filter((run) => this.database.run(sql, run, this.holders.ownId ?? null) === 0);
  }

  private write(): void {
    const holder = this.holders.ownId ?? null;
    const values: string[] = [];
    const insert = (): void => {
      const rows = ", (?, ?)".repeat(values.length / 2).slice(1);
      this.database.run(
        `INSERT INTO journal (run, records) SELECT column1, column2 FROM (VALUES${rows})
         WHERE (SELECT holder FROM runs WHERE id = column1) = ?`,
        ...values.splice(0),
        holder,
      );
    };
    for (const [run, { records, costs }] of this.batches) {
      if (values.push(run, `[${records.join()}]`) === 2 * ROWS_A_STATEMENT) insert();
      this.addCosts(run, holder, costs);
    }
    if (values.length > 0) insert();
  }

  private addCosts(run: string, holder: string | null, costs: Batch["costs"]): void {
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
