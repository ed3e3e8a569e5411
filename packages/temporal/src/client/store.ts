import {
  type CostTotal,
  type JournalRecord,
  type Json,
  type LaterRecords,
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
import { isJournalRecord } from "../log-entries.js";
import type { LogTail } from "../protocol.js";
import type { PassClient } from "./pass-client.js";
import type { Server } from "./server.js";

/**
 * The store of a cluster. It reads stopped runs from the shared folder, and asks Temporal for the latest records of
 * running ones.
 */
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
        // A run is marked as stopped a moment before its workflow ends.
        if (!(await folder.stopSummary())) throw runIsHeld(id);
        await this.passes.ended(id);
      }
      // A workflow that was terminated or lost has not archived the end of its log, so that part is restored from the
      // copies.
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
    // A run has a lease, then a workflow, then a stop summary. They are checked in that order, so that a run is not
    // missed as it moves from one to the next.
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
    return (await this.recordsAfter(id, 0)).records;
  }

  /** The cursor counts the chunks of the run's log. */
  async recordsAfter(id: string, cursor: number): Promise<LaterRecords> {
    if (!SharedFolder.isId(id)) return { records: [], cursor };
    const folder = this.folder.run(id);
    const chunks = await folder.read(cursor, await this.unarchived(folder, cursor));
    return { records: chunks.flat().filter(isJournalRecord), cursor: cursor + chunks.length };
  }

  async costs(runs?: readonly string[]): Promise<CostTotal[]> {
    const costs = await this.forEachRun(async (id) => {
      await this.held.get(id)?.sync();
      return (await this.folder.run(id).stopSummary())?.costs ?? costsOf(id, await this.records(id));
    }, runs);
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

  /** Router statistics are kept in memory, so each worker has its own. */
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

  /** Returns the end of a run's log that is not yet in the folder, without its first `chunksRead` chunks. */
  private async unarchived(folder: RunFolder, chunksRead: number): Promise<LogTail | undefined> {
    const hold = this.held.get(folder.id);
    await hold?.sync();
    if (hold || (await folder.stopSummary())) return undefined;
    const tail = (await this.passes.isRunning(folder.id))
      ? await this.passes.tail(folder.id, Math.max(chunksRead, await folder.length()))
      : undefined;
    const { from, batches } = tail ?? (await folder.copied());
    return { from: Math.max(from, chunksRead), batches: batches.slice(Math.max(0, chunksRead - from)) };
  }

  /**
   * Creates the hold on a run. If the lease is lost to another process, that process's log file takes the index that
   * this hold would write, so the sync fails.
   */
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

  private async forEachRun<T>(read: (id: string) => Promise<T>, runs?: readonly string[]): Promise<T[]> {
    const ids = (runs ?? (await this.folder.runIds())).filter(SharedFolder.isId);
    return Promise.all(ids.map((id) => this.reading.add(() => read(id))));
  }
}
