import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "libsql";
import { sqliteCode, unwritable } from "./database.js";

/**
 * Tells live holders of runs from dead ones. Each keeps a lock on a file of its own, which the operating system
 * drops the moment that its process ends. Unlike a process id, that cannot be reused, and it holds across containers.
 */
export class Holders {
  private own: { readonly id: string; readonly lock: Sqlite.Database } | undefined;

  constructor(private readonly dir: string) {}

  /** This store's own id, which is alive until `leave`. */
  join(): string {
    if (this.own) return this.own.id;
    const id = randomUUID();
    try {
      mkdirSync(this.dir, { recursive: true, mode: 0o700 });
      writeFileSync(join(this.dir, id), "", { mode: 0o600 });
      const lock = new Sqlite(join(this.dir, id));
      lock.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
      this.own = { id, lock };
    } catch (cause) {
      throw unwritable(this.dir, cause);
    }
    return id;
  }

  isAnotherAlive(id: string): boolean {
    if (id === this.own?.id) return false;
    const path = join(this.dir, id);
    if (!existsSync(path)) return false;
    const probe = new Sqlite(path);
    try {
      // A read, so that two processes that ask at once do not take each other for the holder.
      probe.exec("SELECT 1 FROM sqlite_master");
      return false;
    } catch (error) {
      return sqliteCode(error).startsWith("SQLITE_BUSY");
    } finally {
      probe.close();
    }
  }

  forget(id: string): void {
    rmSync(join(this.dir, id), { force: true });
  }

  leave(): void {
    if (!this.own) return;
    const { id, lock } = this.own;
    this.own = undefined;
    lock.exec("COMMIT");
    lock.close();
    try {
      this.forget(id);
    } catch {
      // An unlocked file that is left behind says the same as none.
    }
  }
}
