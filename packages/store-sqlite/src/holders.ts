import { hash, randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "libsql";
import { BUSY_TIMEOUT_MS } from "./connection.js";
import { sqliteCode, unwritable } from "./database.js";
import { ownProcessId, processStart } from "./process-identity.js";

/** A UUID, and then the holder's process id and fingerprint if it has them. */
const HOLDER_ID = /^[\da-f-]{36}(?:\.(\d+)\.([\da-f]+))?$/;

/** The holders in this process that have left. A full disk can keep them from taking their ids off their runs. */
const departed = new Set<string>();

/**
 * Tells live holders of runs from dead ones, by two signs, either of which is enough.
 *
 * Each holder keeps a lock on a file of its own, which the operating system drops the moment that its process ends.
 * That holds across containers, but the file can be deleted. So a holder's id also names its process, which cannot be
 * deleted, but which other containers cannot see.
 */
export class Holders {
  private readonly dir: string;
  private readonly databaseInode: bigint;
  private own: { readonly id: string; lock: Sqlite.Database } | undefined;

  constructor(database: string) {
    this.dir = join(dirname(database), "holders");
    this.databaseInode = statSync(database, { bigint: true }).ino;
  }

  /** This store's own id, once it has joined. */
  get ownId(): string | undefined {
    return this.own?.id;
  }

  /**
   * Gives this store's own id, which is alive until `leave`. The caller must have the database's write lock, so that no
   * other process takes the new file for a dead holder's before it is locked.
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

  /** Makes this store's lock file again if it was deleted, for the processes that cannot see this one. */
  restoreLock(): void {
    if (!this.own || existsSync(join(this.dir, this.own.id))) return;
    try {
      const deleted = this.own.lock;
      this.own.lock = this.lock(this.own.id);
      deleted.close();
    } catch {
      // The next call tries again. Should a run be taken meanwhile, this store's writes to it are refused.
    }
  }

  isAnotherAlive(id: string): boolean {
    if (id === this.own?.id || departed.has(id)) return false;
    const [, pid, fingerprint] = HOLDER_ID.exec(id) ?? [];
    return this.isLocked(id) || (pid !== undefined && this.fingerprint(Number(pid)) === fingerprint);
  }

  /** The caller must first take this store's id off its runs, because its process may live on. */
  leave(): void {
    if (!this.own) return;
    const { id, lock } = this.own;
    this.own = undefined;
    departed.add(id);
    lock.close();
    try {
      rmSync(join(this.dir, id), { force: true });
    } catch {
      // An unlocked file that is left behind says the same as none.
    }
  }

  /** It covers the database's inode, so that a process does not hold the runs in a copy of its state folder. */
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
      // A read, so that two processes that ask at once do not take each other for the holder.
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
        if (HOLDER_ID.test(id) && id !== this.own?.id && !this.isAnotherAlive(id))
          rmSync(join(this.dir, id), { force: true });
      }
    } catch {
      // The files are empty, and the next process tries again.
    }
  }
}
