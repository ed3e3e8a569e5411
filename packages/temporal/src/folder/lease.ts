import { stat, utimes } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { createJson, ignoringCode, namesIn, remove } from "./disk.js";

const RENEW_MS = 500;
const STALE_MS = 6000;

/**
 * The right of one submitter to prepare a run, or to keep a batch. Its holder keeps touching a numbered file, and
 * one that has stopped is replaced by whoever makes the next number.
 */
export class Lease {
  constructor(private readonly dir: string) {}

  async isHeld(): Promise<boolean> {
    const latest = Math.max(0, ...(await this.numbers()));
    return Date.now() - ((await this.touchedAt(latest)) ?? 0) < STALE_MS;
  }

  /** Gives what lets it go, or nothing if a live holder has it. */
  async take(): Promise<(() => Promise<void>) | undefined> {
    const earlier = await this.numbers();
    const latest = Math.max(0, ...earlier);
    const touchedAt = await this.touchedAt(latest);
    // It watches for a change, since the holder's clock may not agree with this one.
    for (let waited = 0; touchedAt !== undefined && waited < STALE_MS; waited += 100) {
      await setTimeout(100);
      const now = await this.touchedAt(latest);
      if (now === undefined) return this.take();
      if (now !== touchedAt) return undefined;
    }
    const path = this.path(latest + 1);
    if (!(await createJson(path, null))) return undefined;
    // A taker that was killed at this point has left more than one.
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
