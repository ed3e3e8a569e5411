import { join, resolve } from "node:path";
import {
  type CostTotal,
  type JournalRecord,
  type Json,
  type LaterRecords,
  type NewRun,
  type RecordsOptions,
  type RunHold,
  type RunLabels,
  type RunQuery,
  type RunStore,
  runIsHeld,
  type StoredRun,
  StoreError,
  unknownRun,
} from "@replicate-agent/engine";
import { ContentTable } from "./content.js";
import { Database } from "./database.js";
import { prepareFolder } from "./folder.js";
import { Holders } from "./holders.js";
import { holdsReferences, packWhole, unpack, unpackLazily } from "./packing.js";
import { selectRuns } from "./select-runs.js";
import { Writer } from "./writer.js";

interface RunRow {
  readonly id: string;
  readonly workflow: string;
  readonly offline: number;
  readonly batch: string | null;
  readonly labels: string | null;
  /** What the run's status is whenever nobody holds it. */
  readonly status: StoredRun["status"];
  readonly holder: string | null;
  readonly created_at: number;
  readonly updated_at: number;
}

const openStores = new Set<SqliteStore>();

/** One listener serves all stores, since Node warns of more than ten. */
function closeOpenStores(): void {
  // `close` does all its work before it returns. If it fails, the commits are still in the write-ahead log.
  for (const store of openStores) store.close().catch(() => {});
}

/**
 * Opens the state folder `dir`, making it if need be. Several processes on one machine may use it at once. Once
 * `close()` has resolved, `runs.db` alone holds all that was committed. A store that is open when the process exits is
 * closed then.
 */
export function openSqliteStore(dir: string): RunStore {
  return new SqliteStore(resolve(dir));
}

class SqliteStore implements RunStore {
  readonly filesDir: string;
  private readonly database: Database;
  private readonly writer: Writer;
  private readonly holders: Holders;
  private readonly content: ContentTable;
  /**
   * The runs that this store holds. They are also tracked in memory, so that this process can take a run again even if
   * its release could not be written.
   */
  private readonly held = new Set<string>();
  private cancelQuery: Promise<Set<string>> | undefined;
  private hasRemoved = false;

  constructor(dir: string) {
    this.filesDir = join(dir, "files");
    const path = prepareFolder(dir);
    this.database = new Database(path);
    this.holders = new Holders(path);
    this.content = new ContentTable(this.database);
    this.writer = new Writer(this.database, this.holders, this.content);
    if (openStores.size === 0) process.on("exit", closeOpenStores);
    openStores.add(this);
  }

  async create({ id, workflow, offline, batch, labels }: NewRun): Promise<RunHold> {
    const now = Date.now();
    const sql = `INSERT INTO runs (id, workflow, offline, batch, labels, status, holder, created_at, updated_at)
                 VALUES (?, ?, ?, ?, ?, 'interrupted', ?, ?, ?) ON CONFLICT (id) DO NOTHING`;
    const fields = [id, workflow, Number(offline), batch ?? null, labels ? JSON.stringify(labels) : null];
    await this.writer.enqueue(() => {
      if (this.database.run(sql, ...fields, this.holders.join(), now, now) === 0) throw runIsHeld(id);
      for (const label of Object.entries(labels ?? {}))
        this.database.run("INSERT INTO labels VALUES (?, ?, ?, ?)", ...label, now, id);
    });
    return this.createHold(id, "interrupted");
  }

  async hold(id: string): Promise<RunHold> {
    const previousStatus = this.writer.commit(false, () => {
      const row = this.requireUnheldRun(id);
      const sql = "UPDATE runs SET holder = ?, status = 'interrupted', cancel_requested = 0 WHERE id = ?";
      this.database.run(sql, this.holders.join(), id);
      return row.status;
    });
    return this.createHold(id, previousStatus);
  }

  async get(id: string): Promise<StoredRun | undefined> {
    const row = this.row(id);
    return row && this.toRun(row);
  }

  async list(query?: RunQuery): Promise<StoredRun[]> {
    const [sql, ...parameters] = query ? selectRuns(query) : ["SELECT * FROM runs ORDER BY n DESC"];
    // Asking whether a holder is alive opens its lock, so each is asked about once.
    const liveHolders = new Map<string, boolean>();
    return this.database.all<RunRow>(sql, ...parameters).map((row) => this.toRun(row, liveHolders));
  }

  async records(id: string, { lazy = false }: RecordsOptions = {}): Promise<JournalRecord[]> {
    return this.readJournal(id, 0, lazy).records;
  }

  async recordsAfter(id: string, cursor: number): Promise<LaterRecords> {
    return this.readJournal(id, cursor, true);
  }

  async costs(runs?: readonly string[]): Promise<CostTotal[]> {
    this.writer.flush();
    const sql = "SELECT run, model, calls, nanos, unpriced, billed, computed FROM costs";
    const rows = runs
      ? this.database.all<CostTotal>(
          `${sql} WHERE run IN (SELECT value FROM json_each(?))`,
          JSON.stringify(runs),
        )
      : this.database.all<CostTotal>(sql);
    return rows.map(({ billed, computed, ...total }) => ({
      ...total,
      ...(billed && { billed }),
      ...(computed && { computed }),
    }));
  }

  async requestCancel(id: string): Promise<void> {
    this.writer.commit(false, () =>
      this.database.run("UPDATE runs SET cancel_requested = 1 WHERE id = ?", id),
    );
  }

  async remove(id: string): Promise<void> {
    this.writer.commit(false, () => {
      const { labels, created_at: createdAt } = this.requireUnheldRun(id);
      const sql = "DELETE FROM labels WHERE name = ? AND value = ? AND created_at = ? AND id = ?";
      for (const label of Object.entries<string>(this.database.parse(labels ?? "{}")))
        this.database.run(sql, ...label, createdAt, id);
      for (const table of ["journal", "costs", "cache"])
        this.database.run(`DELETE FROM ${table} WHERE run = ?`, id);
      this.database.run("DELETE FROM runs WHERE id = ?", id);
      this.content.removeOwner(id);
    });
    this.hasRemoved = true;
  }

  async bytesOf(ids: readonly string[]): Promise<number> {
    this.writer.flush();
    const bytesIn = (table: string, column: string): number =>
      this.database.get<{ bytes: number }>(
        `SELECT total(octet_length(${column})) AS bytes FROM ${table} WHERE run IN (SELECT value FROM json_each(?))`,
        JSON.stringify(ids),
      )?.bytes ?? 0;
    return bytesIn("journal", "records") + bytesIn("cache", "value") + this.content.bytesHeldOnlyBy(ids);
  }

  async claim(job: string, call: string): Promise<boolean> {
    await this.writer.enqueue(() =>
      this.database.run("INSERT OR IGNORE INTO claims VALUES (?, ?)", job, call),
    );
    return (await this.claimant(job)) === call;
  }

  async claimant(job: string): Promise<string | undefined> {
    return this.database.get<{ call: string }>("SELECT call FROM claims WHERE job = ?", job)?.call;
  }

  async cached(key: string): Promise<Json | undefined> {
    // Most keys are missing, which needs no snapshot.
    if (this.readValue("cache", key) === undefined) return undefined;
    const load = this.content.loader(() => this.database.damaged("a value is missing"));
    return this.database.snapshot(() => unpack(this.readValue("cache", key), load) as Json | undefined);
  }

  async cache(key: string, run: string, value: Json): Promise<void> {
    const { json, parts } = packWhole(value);
    await this.writer.enqueue(() => {
      this.database.run("INSERT OR REPLACE INTO cache VALUES (?, ?, ?)", key, run, json);
      this.content.add(run, parts);
    });
  }

  async learnt(key: string): Promise<Json | undefined> {
    return this.readValue("learnt", key);
  }

  async learn(key: string, update: (learnt: Json | undefined) => Json): Promise<void> {
    const sql = "INSERT OR REPLACE INTO learnt VALUES (?, ?)";
    this.writer.commit(false, () =>
      this.database.run(sql, key, JSON.stringify(update(this.readValue("learnt", key)))),
    );
  }

  async close(): Promise<void> {
    if (!openStores.delete(this)) return;
    if (openStores.size === 0) process.off("exit", closeOpenStores);
    try {
      this.writer.commitQueue();
      const { ownId } = this.holders;
      // This commits the waiting records too. The runs that are still held are left as interrupted.
      if (ownId)
        this.writer.commit(false, () =>
          this.database.run("UPDATE runs SET holder = NULL WHERE holder = ?", ownId),
        );
      if (this.hasRemoved) this.database.shrink();
    } finally {
      this.holders.leave();
      this.database.close();
    }
  }

  /** Once the hold is released, or the run has another holder, its records are dropped and its syncs fail. */
  private createHold(id: string, previousStatus: StoredRun["status"]): RunHold {
    this.held.add(id);
    const holder = this.holders.ownId ?? null;
    let releasing: Promise<void> | undefined;
    const release = async (status: StoredRun["status"] | undefined): Promise<void> => {
      const sql = `UPDATE runs SET holder = NULL, status = ?, updated_at = coalesce(?, updated_at)
                   WHERE id = ? AND holder = ?`;
      await this.writer.enqueue(() => {
        const changed = this.database.run(
          sql,
          status ?? previousStatus,
          status ? Date.now() : null,
          id,
          holder,
        );
        if (changed === 0) throw holdLost(id);
      });
    };
    return {
      append: (record) => {
        if (!releasing) this.writer.append(id, record);
      },
      sync: async () => {
        if (releasing) throw holdLost(id);
        if (await this.writer.sync(id)) return;
        if (!releasing) throw holdLost(id);
        // The hold was released during the sync. The release has committed the records, unless it failed too.
        await releasing;
      },
      cancelRequested: async () => (await this.cancelRequests()).has(id),
      release: (status) => {
        releasing ??= release(status).finally(() => this.held.delete(id));
        return releasing;
      },
    };
  }

  /**
   * Returns the held runs that have been asked to cancel. Runs that ask at the same time share one query. Runs keep
   * asking while they wait for a job, so this is also the place to restore a deleted lock file.
   */
  private cancelRequests(): Promise<Set<string>> {
    this.cancelQuery ??= Promise.resolve().then(() => {
      this.cancelQuery = undefined;
      this.holders.restoreLock();
      const sql = "SELECT id FROM runs WHERE id IN (SELECT value FROM json_each(?)) AND cancel_requested";
      return new Set(
        this.database.all<{ id: string }>(sql, JSON.stringify([...this.held])).map(({ id }) => id),
      );
    });
    return this.cancelQuery;
  }

  /** The cursor is the number of the last row of the journal that has been read. */
  private readJournal(id: string, cursor: number, lazy: boolean): LaterRecords {
    this.writer.flush(id);
    const sql = "SELECT n, records FROM journal WHERE run = ? AND n > ? ORDER BY n";
    const rows = this.database.all<{ n: number; records: string }>(sql, id, cursor);
    const load = this.content.loader(() =>
      this.row(id) ? this.database.damaged("a value is missing") : unknownRun(id),
    );
    const records = rows.flatMap(({ records: json }) => {
      const group = this.database.parse<JournalRecord[]>(json);
      if (!holdsReferences(json)) return group;
      return lazy
        ? group.map((record) => unpackLazily(record, load))
        : (unpack(group, load) as JournalRecord[]);
    });
    return { records, cursor: rows.at(-1)?.n ?? cursor };
  }

  private readValue(table: "cache" | "learnt", key: string): Json | undefined {
    const row = this.database.get<{ value: string }>(`SELECT value FROM ${table} WHERE key = ?`, key);
    return row && this.database.parse<Json>(row.value);
  }

  private row(id: string): RunRow | undefined {
    return this.database.get<RunRow>("SELECT * FROM runs WHERE id = ?", id);
  }

  private requireUnheldRun(id: string): RunRow {
    const row = this.row(id);
    if (!row) throw unknownRun(id);
    if (this.isHeld(row)) throw runIsHeld(id);
    return row;
  }

  private isHeld({ id, holder }: RunRow, liveHolders: Map<string, boolean> = new Map()): boolean {
    if (this.held.has(id) || holder === null) return this.held.has(id);
    const isAlive = liveHolders.get(holder) ?? this.holders.isOtherLiveHolder(holder);
    liveHolders.set(holder, isAlive);
    return isAlive;
  }

  private toRun(row: RunRow, liveHolders?: Map<string, boolean>): StoredRun {
    const { id, workflow, offline, batch, labels, created_at: createdAt, updated_at: updatedAt } = row;
    return {
      id,
      workflow,
      offline: offline === 1,
      ...(batch !== null && { batch }),
      ...(labels !== null && { labels: this.database.parse<RunLabels>(labels) }),
      status: this.isHeld(row, liveHolders) ? "running" : row.status,
      createdAt,
      updatedAt,
    };
  }
}

function holdLost(id: string): StoreError {
  return new StoreError(
    `This process no longer holds run ${id}, so it has stopped writing to it. Another process may have taken it over.`,
    { code: "run_held" },
  );
}
