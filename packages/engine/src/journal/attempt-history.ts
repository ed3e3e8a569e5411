import type { ErrorInfo } from "@replicate-agent/core";
import type { Substitute } from "./fingerprint-index.js";
import { FingerprintIndex } from "./fingerprint-index.js";
import type { StepFailed, StepRetrying, StepRouted } from "./records.js";
import { isWithin } from "./step-path.js";

/** A step's turn from its own agent to its fallback. */
export interface FallbackUse extends Substitute {
  /** The keys of the step's own action. */
  readonly keys: readonly string[];
  /** The step has failed since, so its own action is to be tried again. */
  hasFailed?: boolean;
}

/** The part of a run's history that is about attempts: retries, routes, fallbacks and the failures that were handled. */
export class AttemptHistory {
  readonly fallbacks: FingerprintIndex<FallbackUse> = new FingerprintIndex();

  private readonly retries = new Map<string, StepRetrying>();
  private readonly routes = new Map<string, StepRouted>();
  private readonly handledFailures = new Map<string, StepFailed>();
  /** Each step's uses of its fallback, by the keys of its own action. */
  private readonly fallbacksByKey = new Map<string, Map<string, FallbackUse>>();
  private readonly latestFallbacks = new Map<string, FallbackUse>();
  /** The steps that have gone to their fallback with no record of what it replaced, as in format 1. */
  private readonly unkeyedFallbacks = new Set<string>();

  retrying(step: string): StepRetrying | undefined {
    return this.retries.get(step);
  }

  routed(step: string, attempt: number): StepRouted | undefined {
    const route = this.routes.get(step);
    return route?.attempt === attempt ? route : undefined;
  }

  /** Whether the run goes on from this step's failure, rather than trying the step again. */
  hasHandledFailure(step: string): boolean {
    return this.handledFailures.has(step);
  }

  handledFailure(step: string, key: string): ErrorInfo | undefined {
    const failure = this.handledFailures.get(step);
    return failure?.key === key ? failure.error : undefined;
  }

  /** Gives the use of its fallback that followed when the step's own action failed under one of these keys. */
  fallbackAfter(step: string, keys: readonly string[]): FallbackUse | undefined {
    return keys.map((key) => this.fallbacksByKey.get(step)?.get(key)).find(Boolean);
  }

  hasUnkeyedFallback(step: string): boolean {
    return this.unkeyedFallbacks.has(step);
  }

  retry(record: StepRetrying, outlineSteps: Substitute["outlineSteps"]): void {
    const { step, work, attempt, replaces } = record;
    this.reopen(step);
    this.retries.set(step, record);
    if (replaces) {
      const use = { id: replaces.id, step, keys: replaces.keys, outlineSteps };
      this.addFallback(use);
      this.fallbacks.add(replaces.fingerprint, use);
    } else if (work === 1 && attempt === 0) this.unkeyedFallbacks.add(step);
  }

  route(record: StepRouted): void {
    this.routes.set(record.step, record);
  }

  succeed(step: string): void {
    this.routes.delete(step);
    this.handledFailures.delete(step);
  }

  fail(record: StepFailed): void {
    const { step, key = "", tolerance, error } = record;
    this.routes.delete(step);
    // A group's own key is not in the record of its failure.
    const use = this.fallbackAfter(step, key.split(",")) ?? this.latestFallbacks.get(step);
    if (use) use.hasFailed = true;
    if (tolerance) this.handledFailures.set(step, record);
    // A step that only ran out of visits resumes where it stopped, so the handled failures inside it are kept.
    else if (error.code !== "max_visits") this.reopen(step);
  }

  /** Gives each step that has a new path a copy of its uses of its fallback at that path. */
  copy(newPathOf: (step: string) => string | undefined): void {
    for (const [path, uses] of [...this.fallbacksByKey]) {
      const step = newPathOf(path);
      if (step === undefined || this.fallbacksByKey.has(step)) continue;
      for (const use of uses.values()) this.addFallback({ ...use, step });
    }
    for (const path of [...this.unkeyedFallbacks]) this.unkeyedFallbacks.add(newPathOf(path) ?? path);
  }

  invalidate(staticPaths: readonly string[]): void {
    for (const records of [this.handledFailures, this.retries]) {
      for (const step of records.keys()) if (isWithin(step, staticPaths)) records.delete(step);
    }
  }

  clearHandledFailures(shouldClear: (path: string) => boolean = () => true): void {
    for (const [path, { tolerance }] of this.handledFailures) {
      if (tolerance === "for_good" || !shouldClear(path)) continue;
      this.handledFailures.delete(path);
      this.retries.delete(path);
    }
  }

  private addFallback(use: FallbackUse): void {
    const uses = this.fallbacksByKey.get(use.step) ?? new Map<string, FallbackUse>();
    for (const key of use.keys) uses.set(key, use);
    this.fallbacksByKey.set(use.step, uses);
    this.latestFallbacks.set(use.step, use);
  }

  /**
   * Clears the handled failures inside a step, so that a retry of the step also retries the steps that failed inside
   * it.
   */
  private reopen(step: string): void {
    this.retries.delete(step);
    this.clearHandledFailures((path) => path.startsWith(`${step}/`) || path.startsWith(`${step}[`));
  }
}
