import type { ErrorInfo, Provider } from "@replicate-agent/core";
import type PQueue from "p-queue";
import type { Catalog } from "../compiler/catalog.js";
import type { Journal } from "../journal/journal.js";
import type { RunSettings } from "../journal/records.js";
import type { RunStore } from "../journal/store.js";
import type { Tracing } from "../runtime/tracing/tracing.js";
import type { RunFiles } from "../values/run-files.js";
import type { Breakers } from "./breakers.js";
import type { Allowance } from "./budget.js";
import type { Stops } from "./cancellation.js";

/** All that a call needs of its run. */
export interface CallEnvironment {
  readonly id: string;
  readonly journal: Journal;
  readonly store: RunStore;
  readonly catalog: Catalog;
  readonly files: RunFiles;
  readonly settings: RunSettings;
  readonly stops: Stops;
  readonly budget: Allowance;
  readonly slots: PQueue;
  readonly breakers: Breakers;
  readonly peers?: Peers;
  readonly tracing?: Tracing;
  /** Hears of each call that ends here and now. `null` is unpriced. */
  meter(call: { readonly nanos: number | null; readonly ms: number }): void;
  /** Tells the user something once a run. */
  notice(message: string, step?: string): void;
}

/** The other processes that work on a run, if there are any. */
export interface Peers {
  /** Tells them all to start nothing for `holdMs`, then counts a start and gives 0, or gives how long to wait. */
  admitStart(provider: Provider, holdMs: number): Promise<number>;
  /** Whether this step is the first in this pass to ask for `prize`. */
  wins(prize: string, step: string): Promise<boolean>;
}

/** A pause is a value, never an exception, so that no user code can catch it. */
export type CallOutcome =
  { readonly status: "succeeded"; readonly value: unknown; readonly cached?: boolean } | CallStop;

export interface CallStop {
  readonly status: "failed" | "paused" | "canceled";
  readonly error: ErrorInfo;
}

/** The shorter of a step's own timeout and the one that it inherits, if the user has set either. */
export function timeoutOf(
  { settings }: CallEnvironment,
  { timeout }: { readonly timeout: number | undefined },
): number | undefined {
  const shortest = Math.min(timeout ?? Infinity, settings.timeout ?? Infinity);
  return shortest === Infinity ? undefined : shortest;
}
