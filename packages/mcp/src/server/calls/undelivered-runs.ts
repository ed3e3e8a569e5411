import type { RunStore } from "@replicate-agent/engine";

/** After this long, a client that repeats a call is taken to want a new run and not the old one's result. */
const MAX_AGE_MS = 24 * 60 * 60 * 1000;

/**
 * Lists, for each distinct call, the runs that failed or whose result no client has received. The lists are kept in the store's
 * cache, so they outlive the process and are pruned with the runs.
 */
export class UndeliveredRuns {
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly store: RunStore) {}

  add(call: string, id: string): Promise<void> {
    return this.enqueue(call, async (ids) => {
      if (!ids.includes(id)) await this.store.cache(keyOf(call), id, [...ids, id]);
    });
  }

  remove(call: string, id: string): Promise<void> {
    return this.enqueue(call, async (ids) => {
      const rest = ids.filter((other) => other !== id);
      if (rest.length < ids.length) await this.store.cache(keyOf(call), rest.at(-1) ?? id, rest);
    });
  }

  /** Returns the oldest run of this call that passes `isFree`, was not canceled, and is running or recent. */
  find(call: string, isFree: (id: string) => boolean): Promise<string | undefined> {
    return this.enqueue(call, async (ids) => {
      for (const id of ids.filter(isFree)) {
        const run = await this.store.get(id);
        if (!run || run.status === "canceled") continue;
        if (run.status === "running" || Date.now() - run.updatedAt < MAX_AGE_MS) return id;
      }
      return undefined;
    });
  }

  private enqueue<T>(call: string, action: (ids: readonly string[]) => Promise<T>): Promise<T> {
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
