import type { RunStore } from "../../journal/store.js";
import { hashOf } from "../../values/hash.js";
import type { RedoOptions } from "./types.js";

type RedoRequest = { readonly id: string } & Pick<RedoOptions, "step" | "note" | "set">;

/**
 * Remembers each run's latest redo until whoever asked has been told how it ended. Until then the same request is a
 * retry, and must buy no further take, even if the redo has finished meanwhile. It is kept in the store's cache, so it
 * outlives the process.
 */
export class UnansweredRedos {
  /** @param client Tells apart those who may ask, so that an answer to one does not count for another. */
  constructor(
    private readonly store: RunStore,
    private readonly client: string,
  ) {}

  async has(request: RedoRequest): Promise<boolean> {
    return (await this.store.cached(this.keyOf(request.id))) === digestOf(request);
  }

  add(request: RedoRequest): Promise<void> {
    return this.store.cache(this.keyOf(request.id), request.id, digestOf(request));
  }

  async clear(id: string): Promise<void> {
    if (await this.store.cached(this.keyOf(id))) await this.store.cache(this.keyOf(id), id, false);
  }

  private keyOf(id: string): string {
    return `${this.client} redo ${id}`;
  }
}

function digestOf({ step, note = "", set = {} }: RedoRequest): string {
  return hashOf([step, note, set]);
}
