import { statSync } from "node:fs";
import { messageOf, ReplicateAgentError, StoreError } from "@replicate-agent/engine";
import type Sqlite from "libsql";
import { BUSY_TIMEOUT_MS, connect } from "./connection.js";
import { APPLICATION_ID, FORMAT_VERSION, MIGRATIONS } from "./schema.js";
import { Wal } from "./wal.js";

type Parameter = string | number | null;

/**
 * A store up to this size is checked for damage when it is opened. Checking a larger one would be slow, so its damage
 * is found only when the damaged part is read.
 */
const CHECKED_BYTES = 50_000_000;

/**
 * One connection, with prepared statements, transactions, and errors that users can act on.
 *
 * The file is attached as `store` to an empty database in memory. libsql's `close` leaves a connection open until its
 * statements are garbage collected, whereas `DETACH` closes the file at once. A pragma that concerns the file must
 * therefore name `store`.
 */
export class Database {
  private readonly connection: Sqlite.Database;
  private readonly statements = new Map<string, Sqlite.Statement>();
  private readonly wal: Wal;
  private synced = false;
  private isDamaged = false;
  private closed = false;

  /** Refuses a file that is not ours, is newer or is damaged, before anything is written to it. */
  constructor(private readonly path: string) {
    this.connection = this.withStoreErrors(() => connect(":memory:"));
    try {
      this.withStoreErrors(() => this.prepare());
      this.wal = this.withStoreErrors(() => new Wal(path, this.connection));
    } catch (error) {
      this.connection.close();
      throw error;
    }
  }

  all<Row>(sql: string, ...parameters: Parameter[]): Row[] {
    return this.withStoreErrors(() => this.statement(sql).all(parameters) as Row[]);
  }

  /** Gives the first row, which may have more fields than were selected. */
  get<Row>(sql: string, ...parameters: Parameter[]): Row | undefined {
    return this.withStoreErrors(() => this.statement(sql).get(parameters) as Row | undefined);
  }

  /** Parses JSON that was read from the store. */
  parse<T>(text: string): T {
    try {
      return JSON.parse(text);
    } catch (cause) {
      throw this.damaged("a record cannot be read", cause);
    }
  }

  /** Gives the number of rows changed. */
  run(sql: string, ...parameters: Parameter[]): number {
    return this.withStoreErrors(() => this.statement(sql).run(parameters).changes);
  }

  /** Makes several reads see the store as it was at one moment, whatever other processes write meanwhile. */
  snapshot<T>(read: () => T): T {
    return this.withStoreErrors(() => {
      this.connection.exec("SAVEPOINT reading");
      try {
        return read();
      } finally {
        this.connection.exec("RELEASE reading");
      }
    });
  }

  /**
   * Every transaction survives the death of the process. A synced transaction also survives a power cut, as do all
   * transactions before it.
   */
  transaction<T>(synced: boolean, work: () => T): T {
    const result = this.commit(synced, work);
    this.wal.checkpointIfLarge();
    return result;
  }

  /**
   * Gives the room of removed rows back to the disk. A store does that by itself, unless it was made in format 1. Such
   * a store is rewritten here, once.
   */
  shrink(): void {
    if (!this.get<{ freelist_count: number }>("PRAGMA store.freelist_count")?.freelist_count) return;
    try {
      this.connection.exec("PRAGMA store.auto_vacuum = FULL; VACUUM store");
    } catch {
      // Rewriting needs free room, which a disk that is being pruned may lack. Later runs then use the room.
    }
  }

  /** Leaves all that was committed in the database file itself, or throws. The connection is closed either way. */
  close(): void {
    if (this.closed) return;
    try {
      // Detaching may checkpoint too, and a damaged file must be left as it is.
      if (!this.isDamaged) this.withStoreErrors(() => this.checkpointAndDetach());
    } finally {
      this.closed = true;
      this.wal.close();
      this.connection.close();
    }
  }

  damaged(reason: string, cause?: unknown): StoreError {
    this.isDamaged = true;
    return new StoreError(
      `The store ${this.path} is damaged (${reason}), and was left as it is. Restore it from a backup, or use another state folder.`,
      { code: "store_damaged", cause },
    );
  }

  private checkpointAndDetach(): void {
    // The process can exit from a callback inside a transaction.
    if (this.connection.inTransaction) this.connection.exec("ROLLBACK");
    try {
      this.wal.checkpointAll();
    } finally {
      this.wal.close();
      this.connection.exec("DETACH store");
    }
  }

  private commit<T>(synced: boolean, work: () => T): T {
    return this.withStoreErrors(() => {
      if (synced !== this.synced)
        this.connection.exec(`PRAGMA store.synchronous = ${synced ? "FULL" : "NORMAL"}`);
      this.synced = synced;
      this.connection.exec("BEGIN IMMEDIATE");
      try {
        const result = work();
        this.connection.exec("COMMIT");
        return result;
      } catch (error) {
        if (this.connection.inTransaction) this.connection.exec("ROLLBACK");
        // libsql does not reset a statement that has failed, so it would fail for ever.
        this.statements.clear();
        throw error;
      }
    });
  }

  private prepare(): void {
    this.run("ATTACH ? AS store", this.path);
    const format = this.format();
    if (format === 0) this.setModes();
    else this.assertIntact();
    this.connection.exec("PRAGMA store.synchronous = NORMAL");
    if (format === FORMAT_VERSION) return;
    this.commit(true, () => {
      // Another process may have migrated the store before this one got the write lock.
      for (const migration of MIGRATIONS.slice(this.format())) this.connection.exec(migration);
      this.connection.exec(`PRAGMA store.user_version = ${FORMAT_VERSION}`);
    });
  }

  /** Changing a mode does not wait for other processes, which may be opening the new store at the same moment. */
  private setModes(): void {
    const deadline = Date.now() + BUSY_TIMEOUT_MS;
    for (;;) {
      try {
        this.connection.exec("PRAGMA store.auto_vacuum = FULL; PRAGMA store.journal_mode = WAL");
        return;
      } catch (error) {
        if (!sqliteCode(error).startsWith("SQLITE_BUSY") || Date.now() > deadline) throw error;
      }
    }
  }

  private assertIntact(): void {
    if (statSync(this.path).size > CHECKED_BYTES) return;
    const [check] = this.all<{ quick_check: string }>("PRAGMA store.quick_check(1)");
    if (check?.quick_check !== "ok") throw this.damaged("its pages do not add up");
  }

  /** Gives 0 for an empty database. */
  private format(): number {
    // Another process may be creating the tables.
    const { header, version, tables } = this.snapshot(() => ({
      header: this.all<{ application_id: number }>("PRAGMA store.application_id")[0],
      version: this.all<{ user_version: number }>("PRAGMA store.user_version")[0]?.user_version ?? 0,
      tables: this.all("SELECT 1 FROM store.sqlite_master"),
    }));
    if (tables.length === 0 && version === 0) return 0;
    if (header?.application_id !== APPLICATION_ID) throw this.damaged("it is not a replicate-agent store");
    if (version < 1) throw this.damaged("it has no format version");
    if (version <= FORMAT_VERSION) return version;
    throw new StoreError(
      `The store ${this.path} has format ${version}, which is newer than the ${FORMAT_VERSION} that this ` +
        "version reads. Upgrade replicate-agent. The store was left as it is.",
      { code: "store_too_new" },
    );
  }

  private statement(sql: string): Sqlite.Statement {
    const statement = this.statements.get(sql) ?? this.connection.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private withStoreErrors<T>(action: () => T): T {
    if (this.closed) throw new StoreError(`The store ${this.path} is closed.`, { code: "store_closed" });
    try {
      return action();
    } catch (cause) {
      if (ReplicateAgentError.isInstance(cause)) throw cause;
      if (/^SQLITE_(CORRUPT|NOTADB)/.test(sqliteCode(cause))) throw this.damaged(messageOf(cause), cause);
      throw unwritable(this.path, cause);
    }
  }
}

export function unwritable(path: string, cause: unknown): StoreError {
  return new StoreError(
    `Cannot use ${path}: ${messageOf(cause)}. Check that the disk has room and the folder is writable.`,
    {
      code: "store_unwritable",
      retryable: true,
      cause,
    },
  );
}

export function sqliteCode(error: unknown): string {
  return String((error as { code?: unknown })?.code);
}
