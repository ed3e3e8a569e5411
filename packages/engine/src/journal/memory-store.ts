import { resolve } from "node:path";
import { assertOptions, type Json, rules } from "@replicate-agent/core";
import type { JournalRecord } from "./records.js";
import {
  type CostTotal,
  type RunHold,
  type RunStore,
  runIsHeld,
  type StoredRun,
  unknownRun,
} from "./store.js";

export interface MemoryStoreOptions {
  /** Where downloaded files go. A provider with remote jobs needs it. */
  readonly filesDir?: string;
  /** How many succeeded runs to remember, besides the rows of batches and the runs with an idempotency key. Older ones are forgotten. Default: all. */
  readonly keep?: number;
}

interface Entry {
  run: StoredRun;
  cancelRequested: boolean;
  readonly records: JournalRecord[];
  readonly cacheKeys: Set<string>;
}

/** Makes a store that lives in memory. Its runs can be resumed until the process ends. */
export function memoryStore(options: MemoryStoreOptions = {}): RunStore {
  assertOptions("memoryStore", options, { filesDir: rules.text, keep: rules.count });
  const entries = new Map<string, Entry>();
  const succeeded = new Set<string>();
  const learnt = new Map<string, Json>();
  const claimants = new Set<string>();
  const claims = new Map<string, string>();
  const cache = new Map<string, { readonly run: string; readonly value: Json }>();

  const unheldEntry = (id: string): Entry => {
    const entry = entries.get(id);
    if (!entry) throw unknownRun(id);
    if (entry.run.status === "running") throw runIsHeld(id);
    return entry;
  };

  const remove = (id: string): void => {
    for (const key of unheldEntry(id).cacheKeys) if (cache.get(key)?.run === id) cache.delete(key);
    entries.delete(id);
    succeeded.delete(id);
  };

  const hold = (id: string): RunHold => {
    const entry = unheldEntry(id);
    const found = entry.run;
    entry.run = { ...found, status: "running" };
    entry.cancelRequested = false;
    succeeded.delete(id);
    return {
      append: (record) => void entry.records.push(record),
      sync: async () => {},
      cancelRequested: async () => entry.cancelRequested,
      async release(status) {
        entry.run = status ? { ...found, status, updatedAt: Date.now() } : found;
        if (entry.run.status === "succeeded" && mayBeForgotten(entry)) succeeded.add(id);
        if (succeeded.size > (options.keep ?? Infinity)) remove(succeeded.values().next().value as string);
      },
    };
  };

  return {
    filesDir: options.filesDir && resolve(options.filesDir),
    async create(run) {
      if (entries.has(run.id)) throw runIsHeld(run.id);
      const now = Date.now();
      const stored = { ...run, status: "interrupted", createdAt: now, updatedAt: now } as const;
      entries.set(run.id, { run: stored, cancelRequested: false, records: [], cacheKeys: new Set() });
      return hold(run.id);
    },
    hold: async (id) => hold(id),
    get: async (id) => entries.get(id)?.run,
    list: async () => Array.from(entries.values(), ({ run }) => run).reverse(),
    records: async (id) => [...(entries.get(id)?.records ?? [])],
    costs: async () => [...entries.values()].flatMap(({ run, records }) => costsOf(run.id, records)),
    async requestCancel(id) {
      const entry = entries.get(id);
      if (entry) entry.cancelRequested = true;
    },
    remove: async (id) => remove(id),
    async claim(job, call) {
      if (!claims.has(job) && !claimants.has(call)) {
        claims.set(job, call);
        claimants.add(call);
      }
      return claims.get(job) === call;
    },
    claimant: async (job) => claims.get(job),
    cached: async (key) => cache.get(key)?.value,
    async cache(key, run, value) {
      cache.set(key, { run, value });
      entries.get(run)?.cacheKeys.add(key);
    },
    learnt: async (key) => learnt.get(key),
    learn: async (key, update) => void learnt.set(key, update(learnt.get(key))),
    close: async () => {},
  };
}

/** A batch reads its rows again in its next pass, and a key whose run was forgotten would buy that run again. */
function mayBeForgotten({ run, records: [first] }: Entry): boolean {
  return run.batch === undefined && !(first?.type === "run.created" && first.keyed);
}

export function costsOf(run: string, records: readonly JournalRecord[]): CostTotal[] {
  const totals = new Map<string, CostTotal>();
  for (const record of records) {
    if (record.type !== "call.ended" || record.carried) continue;
    const { model, cost, basis } = record;
    const earlier = totals.get(model);
    const { calls = 0, nanos = 0, unpriced = 0 } = earlier ?? {};
    totals.set(model, {
      ...earlier,
      ...(basis && cost ? { [basis]: (earlier?.[basis] ?? 0) + cost } : {}),
      run,
      model,
      calls: calls + 1,
      nanos: nanos + (cost ?? 0),
      unpriced: unpriced + (cost === null ? 1 : 0),
    });
  }
  return [...totals.values()];
}
