import type { RunStore } from "@replicate-agent/engine";

/** An older run is no longer what a client means by the same call. */
const REMEMBER_MS = 24 * 60 * 60 * 1000;

/**
 * For each distinct call, the runs whose ending no client has been given. It is kept in the store's cache, so it
 * outlives the process and is pruned with the runs.
 */
export class Ledger {
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly store: RunStore) {}

  add(call: string, id: string): Promise<void> {
    return this.inTurn(call, async (ids) => {
      if (!ids.includes(id)) await this.store.cache(keyOf(call), id, [...ids, id]);
    });
  }

  remove(call: string, id: string): Promise<void> {
    return this.inTurn(call, async (ids) => {
      const rest = ids.filter((other) => other !== id);
      if (rest.length < ids.length) await this.store.cache(keyOf(call), rest.at(-1) ?? id, rest);
    });
  }

  /** The oldest run of this call that is still worth having, among those that `isFree`. */
  find(call: string, isFree: (id: string) => boolean): Promise<string | undefined> {
    return this.inTurn(call, async (ids) => {
      for (const id of ids.filter(isFree)) {
        const run = await this.store.get(id);
        if (!run || run.status === "canceled") continue;
        if (run.status === "running" || Date.now() - run.updatedAt < REMEMBER_MS) return id;
      }
      return undefined;
    });
  }

  private inTurn<T>(call: string, action: (ids: readonly string[]) => Promise<T>): Promise<T> {
    const result = this.queue.then(async () =>
      action(((await this.store.cached(keyOf(call))) ?? []) as string[]),
    );
    this.queue = result.catch(() => {});
    return result;
  }
}

function keyOf(call: string): string {
  return `mcp ${call}`;
}
