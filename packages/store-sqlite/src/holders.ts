import { hash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "libsql";
import { BUSY_TIMEOUT_MS } from "./connection.js";
import { sqliteCode, unwritable } from "./database.js";
import { ownProcessId, processStart } from "./process-identity.js";

/** A UUID, and then the holder's process id and fingerprint if it has them. */
const HOLDER_ID = /^[\da-f-]{36}(?:\.(\d+)\.([\da-f]+))?$/;

/** The ids of the holders in this process that have closed. On a full disk, their ids may remain on their runs. */
const closedHolders = new Set<string>();

/**
 * Tells whether the holder of a run is alive. There are two signs of life, and either is enough.
 *
 * First, each holder locks a file of its own, and the operating system drops the lock as soon as the process ends. This
 * works across containers, but the file can be deleted. Second, a holder's id names its process. That sign cannot be
 * deleted, but other containers cannot see the process.
 */
export class Holders {
  private readonly dir: string;
  private readonly databaseInode: bigint;
  private own: { readonly id: string; lock: Sqlite.Database } | undefined;

  constructor(database: string) {
    this.dir = join(dirname(database), "holders");
    this.databaseInode = statSync(database, { bigint: true }).ino;
  }

  /** This store's holder id, or `undefined` before `join` and after `leave`. */
  get ownId(): string | undefined {
    return this.own?.id;
  }

  /**
   * Returns this store's holder id, which counts as alive until `leave`. The caller must have the database's write
   * lock. Otherwise another process could see the new file before it is locked, and remove it as a dead holder's.
   */
  join(): string {
    if (this.own) {
      this.restoreLock();
      return this.own.id;
    }
    const pid = ownProcessId();
    const fingerprint = pid && this.fingerprint(pid);
    const id = fingerprint ? `${randomUUID()}.${pid}.${fingerprint}` : randomUUID();
    try {
      this.own = { id, lock: this.lock(id) };
    } catch (cause) {
      throw unwritable(this.dir, cause);
    }
    this.removeDeadLocks();
    return id;
  }

  /** Recreates this store's lock file if it was deleted. Processes in other containers rely on that file alone. */
  restoreLock(): void {
    if (!this.own || existsSync(join(this.dir, this.own.id))) return;
    try {
      const deleted = this.own.lock;
      this.own.lock = this.lock(this.own.id);
      deleted.close();
    } catch {
      // The next call tries again. If another process takes a run meanwhile, this store's writes to it are refused.
    }
  }

  isOtherLiveHolder(id: string): boolean {
    if (id === this.own?.id || closedHolders.has(id)) return false;
    const [, pid, fingerprint] = HOLDER_ID.exec(id) ?? [];
    return this.isLocked(id) || (pid !== undefined && this.fingerprint(Number(pid)) === fingerprint);
  }

  /**
   * The caller must first clear this store's id from its runs. The process may live on, and so look like their holder.
   */
  leave(): void {
    if (!this.own) return;
    const { id, lock } = this.own;
    this.own = undefined;
    closedHolders.add(id);
    lock.close();
    try {
      rmSync(join(this.dir, id), { force: true });
    } catch {
      // A leftover file is harmless: it is unlocked, so it does not mark a live holder.
    }
  }

  /**
   * The fingerprint includes the database's inode, so that a process does not hold runs in a copy of its state folder.
   */
  private fingerprint(pid: number): string | undefined {
    const start = processStart(pid);
    return start && hash("sha256", `${start} ${this.databaseInode}`).slice(0, 16);
  }

  private lock(id: string): Sqlite.Database {
    // Making the state folder again, after a user has deleted it, would leave a folder that holds no store.
    if (existsSync(dirname(this.dir))) mkdirSync(this.dir, { recursive: true, mode: 0o700 });
    writeFileSync(join(this.dir, id), "", { mode: 0o600 });
    const lock = new Sqlite(join(this.dir, id));
    lock.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE`);
    return lock;
  }

  private isLocked(id: string): boolean {
    const path = join(this.dir, id);
    if (!existsSync(path)) return false;
    let probe: Sqlite.Database | undefined;
    try {
      probe = new Sqlite(path);
      // The probe only reads, so that two processes that probe at once do not mistake each other for the holder.
      probe.exec("SELECT 1 FROM sqlite_master");
      return false;
    } catch (error) {
      // A file that is there but cannot be opened says nothing about its holder.
      if (!probe && existsSync(path)) throw unwritable(path, error);
      return sqliteCode(error).startsWith("SQLITE_BUSY");
    } finally {
      probe?.close();
    }
  }

  /** Removes the files of processes that were killed. */
  private removeDeadLocks(): void {
    try {
      for (const id of readdirSync(this.dir)) {
        if (HOLDER_ID.test(id) && id !== this.own?.id && !this.isOtherLiveHolder(id))
          rmSync(join(this.dir, id), { force: true });
      }
    } catch {
      // The files are empty, and the next process tries again.
    }
  }
}
