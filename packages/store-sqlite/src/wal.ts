import { realpathSync, statSync } from "node:fs";
import type Sqlite from "libsql";
import { connect } from "./connection.js";

/** The size above which a commit is followed by a checkpoint. It is close to SQLite's own default. */
const MAX_WAL_BYTES = 4_000_000;
/** Reading the log's size slows the next sync, so commits that come this close together share one check. */
const SIZE_CHECK_MS = 2;
/** How long closing waits for another connection's write, and then for its reads. */
const CLOSE_TIMEOUT_MS = 5000;
const READER_POLL_MS = 5;

/**
 * Checkpoints the write-ahead log, which copies its commits into the database file.
 *
 * Before 3.51.3, SQLite can lose commits if one connection restarts the log while another is starting a checkpoint
 * (https://sqlite.org/wal.html#walresetbug), and libsql bundles 3.45.1. Only the holder of the write lock can restart
 * the log, so a second connection holds that lock throughout each checkpoint and writes nothing. The FULL and TRUNCATE
 * modes are no substitute: when they cannot get the lock, they go on without it. The checkpoint that SQLite makes when
 * the last connection closes is safe, because it locks the whole file.
 */
export class Wal {
  private readonly path: string;
  /** The connection that holds the write lock. It prepares no statements, so that libsql closes it at once. */
  private readonly lock: Sqlite.Database;
  private checkedAt = 0;

  /** `connection` has the database attached as `store`, with automatic checkpoints off. */
  constructor(
    database: string,
    private readonly connection: Sqlite.Database,
  ) {
    this.path = `${realpathSync(database)}-wal`;
    // The file is cut back to this size when the log restarts, so a larger file means a longer log.
    connection.exec(`PRAGMA store.journal_size_limit = ${MAX_WAL_BYTES}`);
    this.lock = connect(database);
  }

  /** Never throws, because the commit before it has succeeded. */
  checkpointIfLarge(): void {
    if (performance.now() - this.checkedAt < SIZE_CHECK_MS) return;
    this.checkedAt = performance.now();
    try {
      if (this.size() > MAX_WAL_BYTES) this.withWriteLock(() => this.checkpoint());
    } catch {
      // The log keeps the commits, and a later commit tries again.
    }
  }

  /** Copies every commit, other processes' included, or throws. */
  checkpointAll(): void {
    if (this.size() === 0) return;
    this.lock.exec(`PRAGMA busy_timeout = ${CLOSE_TIMEOUT_MS}`);
    this.withWriteLock(() => {
      const deadline = performance.now() + CLOSE_TIMEOUT_MS;
      while (!this.checkpoint()) {
        if (performance.now() > deadline)
          throw new Error(`another program is reading it, so its latest changes are only in ${this.path}`);
        // This also runs as the process exits, when timers no longer fire.
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, READER_POLL_MS);
      }
    });
  }

  close(): void {
    if (this.lock.open) this.lock.close();
  }

  /** False if a reader of an older snapshot kept part of the log from being copied. */
  private checkpoint(): boolean {
    const statement = this.connection.prepare("PRAGMA store.wal_checkpoint(PASSIVE)");
    const [result] = statement.all([]) as { busy: number; log: number; checkpointed: number }[];
    return result?.busy === 0 && result.checkpointed === result.log;
  }

  private withWriteLock(action: () => void): void {
    this.lock.exec("BEGIN IMMEDIATE");
    try {
      action();
    } finally {
      this.lock.exec("ROLLBACK");
    }
  }

  private size(): number {
    return statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
  }
}
