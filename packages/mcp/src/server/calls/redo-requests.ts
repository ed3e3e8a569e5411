import {
  assertOptions,
  hashOf,
  InputError,
  isPlainObject,
  type RunStore,
  rules,
} from "@replicate-agent/engine";

/** The arguments of `runs_redo`. */
export interface RedoRequest {
  readonly id: string;
  readonly step: string;
  readonly note?: string;
  readonly set?: Record<string, unknown>;
  readonly dryRun?: boolean;
}

export function redoRequestFrom(given: Record<string, unknown>): RedoRequest {
  // Some models fill every optional argument in.
  const filled = Object.fromEntries(
    Object.entries(given).filter(([, value]) => value !== null && value !== ""),
  );
  assertOptions("runs_redo", filled, {
    id: rules.text,
    step: rules.text,
    note: rules.text,
    set: ["an object", isPlainObject],
    dryRun: rules.flag,
  });
  if (filled.id !== undefined && filled.step !== undefined) return filled as unknown as RedoRequest;
  throw new InputError('runs_redo needs "id", the id of a run, and "step".', { code: "type_mismatch" });
}

/**
 * Remembers each run's latest redo until a client has been told how it ended. Until then the same request is a retry,
 * and must buy no further take. It is kept in the store's cache, so it outlives the process.
 */
export class UnansweredRedos {
  constructor(private readonly store: RunStore) {}

  async has(request: RedoRequest): Promise<boolean> {
    return (await this.store.cached(keyOf(request.id))) === digestOf(request);
  }

  add(request: RedoRequest): Promise<void> {
    return this.store.cache(keyOf(request.id), request.id, digestOf(request));
  }

  async clear(id: string): Promise<void> {
    if (await this.store.cached(keyOf(id))) await this.store.cache(keyOf(id), id, false);
  }
}

function keyOf(id: string): string {
  return `mcp redo ${id}`;
}

function digestOf({ step, note = "", set = {} }: RedoRequest): string {
  return hashOf([step, note, set]);
}
