import {
  type CostTotal,
  type JournalRecord,
  type Json,
  type NewRun,
  type RunHold,
  type RunStore,
  runIsHeld,
  type StoredRun,
  unknownRun,
} from "@replicate-agent/engine";
import { costsOf } from "@replicate-agent/engine/internal";
import PQueue from "p-queue";
import { createJson, readJson, remove, replaceJson } from "../folder/disk.js";
import type { RunFolder } from "../folder/run-folder.js";
import { SharedFolder } from "../folder/shared-folder.js";
import type { PassClient } from "./pass-client.js";
import type { Server } from "./server.js";

/** Runs at rest are read from the shared folder, and the latest records of the others from Temporal. */
export class TemporalStore implements RunStore {
  readonly filesDir: string;
  private readonly routerStats = new Map<string, Json>();
  private readonly held = new Map<string, RunHold>();
  private readonly reading = new PQueue({ concurrency: 16 });

  constructor(
    private readonly server: Server,
    private readonly folder: SharedFolder,
    private readonly passes: PassClient,
  ) {
    this.filesDir = folder.filesDir;
  }

  async create(run: NewRun): Promise<RunHold> {
    const folder = this.folder.run(run.id);
    const releaseLease = await folder.lease.take();
    if (releaseLease && (await createJson(folder.path("run.json"), { ...run, createdAt: Date.now() })))
      return this.createHold(folder, 0, releaseLease);
    await releaseLease?.();
    throw runIsHeld(run.id);
  }

  async hold(id: string): Promise<RunHold> {
    const folder = this.folder.run(id);
    if (!(await folder.head())) throw unknownRun(id);
    const releaseLease = await folder.lease.take();
    if (!releaseLease) throw runIsHeld(id);
    try {
      if (await this.passes.isRunning(id)) {
        // A run comes to rest a moment before its workflow ends.
        if (!(await folder.stopSummary())) throw runIsHeld(id);
        await this.passes.ended(id);
      }
      // A workflow that was terminated, or lost, has not handed in the end of its log.
      await folder.write(await folder.copied());
      await folder.removeSecrets();
      await remove(folder.path("cancel"));
      return this.createHold(folder, await folder.length(), releaseLease);
    } catch (error) {
      await releaseLease();
      throw error;
    }
  }

  async get(id: string): Promise<StoredRun | undefined> {
    if (!SharedFolder.isId(id)) return undefined;
    const folder = this.folder.run(id);
    const head = await folder.head();
    if (!head) return undefined;
    // In the order in which a run goes through them, so that none is missed.
    const isRunning =
      (await folder.lease.isHeld()) || (!(await folder.stopSummary()) && (await this.passes.isRunning(id)));
    const { status = "interrupted", updatedAt = head.createdAt } = (await folder.stopSummary()) ?? {};
    return { ...head, status: isRunning ? "running" : status, updatedAt };
  }

  async list(): Promise<StoredRun[]> {
    const runs = await this.forEachRun((id) => this.get(id));
    return runs.filter((run) => run !== undefined).sort((a, b) => b.createdAt - a.createdAt);
  }

  async records(id: string): Promise<JournalRecord[]> {
    if (!SharedFolder.isId(id)) return [];
    const folder = this.folder.run(id);
    const hold = this.held.get(id);
    await hold?.sync();
    if (hold || (await folder.stopSummary())) return folder.records();
    const tail = (await this.passes.isRunning(id))
      ? await this.passes.tail(id, await folder.length())
      : undefined;
    return folder.records(tail ?? (await folder.copied()));
  }

  async costs(): Promise<CostTotal[]> {
    const costs = await this.forEachRun(async (id) => {
      await this.held.get(id)?.sync();
      return (await this.folder.run(id).stopSummary())?.costs ?? costsOf(id, await this.records(id));
    });
    return costs.flat();
  }

  async requestCancel(id: string): Promise<void> {
    const folder = this.folder.run(id);
    if (await folder.lease.isHeld()) await replaceJson(folder.path("cancel"), true);
    await this.passes.cancel(id);
  }

  async remove(id: string): Promise<void> {
    const hold = await this.hold(id);
    await this.folder.removeRun(id).finally(() => hold.release());
  }

  claim(job: string, call: string): Promise<boolean> {
    return this.folder.claim(job, call);
  }

  claimant(job: string): Promise<string | undefined> {
    return this.folder.claimant(job);
  }

  cached(key: string): Promise<Json | undefined> {
    return this.folder.cached(key);
  }

  cache(key: string, run: string, value: Json): Promise<void> {
    return this.folder.cache(key, run, value);
  }

  /** Each worker's router learns for itself. */
  async learnt(key: string): Promise<Json | undefined> {
    return this.routerStats.get(key);
  }

  async learn(key: string, update: (learnt: Json | undefined) => Json): Promise<void> {
    this.routerStats.set(key, update(this.routerStats.get(key)));
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.held.values()].map((hold) => hold.release()));
    await this.server.close();
  }

  /** If the lease is lost after all, the other holder's file stands where this one's would go, and the sync fails. */
  private createHold(folder: RunFolder, length: number, releaseLease: () => Promise<void>): RunHold {
    const waiting: JournalRecord[] = [];
    const writing = new PQueue({ concurrency: 1 });
    let from = length;
    const sync = (): Promise<void> =>
      writing.add(async () => {
        const entries = [...waiting];
        if (entries.length === 0) return;
        await folder.clearStopSummary();
        if (!(await folder.write({ from, batches: [{ entries }] }))) throw runIsHeld(folder.id);
        from += 1;
        waiting.splice(0, entries.length);
      });
    const hold: RunHold = {
      append: (record) => void waiting.push(record),
      sync,
      cancelRequested: async () => (await readJson(folder.path("cancel"))) === true,
      release: async (status) => {
        this.held.delete(folder.id);
        try {
          await sync();
          if (status) await folder.markStopped(status);
        } finally {
          await releaseLease();
        }
      },
    };
    this.held.set(folder.id, hold);
    return hold;
  }

  private async forEachRun<T>(read: (id: string) => Promise<T>): Promise<T[]> {
    const ids = (await this.folder.runIds()).filter(SharedFolder.isId);
    return Promise.all(ids.map((id) => this.reading.add(() => read(id))));
  }
}
