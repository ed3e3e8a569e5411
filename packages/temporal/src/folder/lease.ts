import { stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { createJson, ignoringCode, namesIn, remove } from "./disk.js";

const RENEW_MS = 500;
const STALE_MS = 6000;

/**
 * The exclusive right of one submitter to prepare a run or to run a batch. The holder keeps touching a numbered file.
 * If the holder stops, the lease passes to the process that creates the file with the next number.
 */
export class Lease {
  constructor(private readonly dir: string) {}

  async isHeld(): Promise<boolean> {
    const latest = Math.max(0, ...(await this.numbers()));
    return Date.now() - ((await this.touchedAt(latest)) ?? 0) < STALE_MS;
  }

  /** Takes the lease and returns a function that releases it. Returns `undefined` if a live holder has the lease. */
  async take(): Promise<(() => Promise<void>) | undefined> {
    const earlier = await this.numbers();
    const latest = Math.max(0, ...earlier);
    const touchedAt = await this.touchedAt(latest);
    // Watch for a change in the file's time instead of checking its age, because the holder's clock may differ from
    // this machine's.
    for (let waited = 0; touchedAt !== undefined && waited < STALE_MS; waited += 100) {
      await setTimeout(100);
      const now = await this.touchedAt(latest);
      if (now === undefined) return this.take();
      if (now !== touchedAt) return undefined;
    }
    const path = this.path(latest + 1);
    if (!(await createJson(path, null))) return undefined;
    // There can be several earlier files, if a process was killed at this point while it took the lease.
    for (const number of earlier) await remove(this.path(number));
    const timer = setInterval(
      () => void utimes(path, new Date(), new Date()).catch(() => {}),
      RENEW_MS,
    ).unref();
    return () => {
      clearInterval(timer);
      return remove(path);
    };
  }

  private async numbers(): Promise<number[]> {
    return (await namesIn(this.dir)).map(Number).filter(Number.isInteger);
  }

  private async touchedAt(number: number): Promise<number | undefined> {
    return (await ignoringCode("ENOENT", this.dir, stat(this.path(number))))?.mtimeMs;
  }

  private path(number: number): string {
    return join(this.dir, String(number));
  }
}
