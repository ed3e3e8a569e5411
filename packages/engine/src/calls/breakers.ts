import type { ErrorInfo } from "@replicate-agent/core";
import type { Model } from "../compiler/catalog.js";

const FAILURES_TO_OPEN = 5;
export const OPEN_MS: number = 30_000;

/** A circuit breaker for each model, so that one that is down is not asked again by every step. */
export class Breakers {
  private readonly failing = new Map<string, { failures: number; openUntil: number; isOnTrial?: boolean }>();

  isOpen(model: string): boolean {
    const state = this.failing.get(model);
    return state !== undefined && state.failures >= FAILURES_TO_OPEN && Date.now() < state.openUntil;
  }

  get anyOpen(): boolean {
    return [...this.failing.keys()].some((model) => this.isOpen(model));
  }

  /** Whether a step may call the model. After the wait, one step is let through as a trial. */
  admits(model: string): boolean {
    if (this.isOpen(model)) return false;
    const state = this.failing.get(model);
    if (state && state.failures >= FAILURES_TO_OPEN)
      this.failing.set(model, { ...state, openUntil: Date.now() + OPEN_MS, isOnTrial: true });
    return true;
  }

  succeeded(model: string): void {
    this.failing.delete(model);
  }

  /** A trial that failed for its input has shown nothing, so the next step is let through as another. */
  inconclusive(model: string): void {
    const state = this.failing.get(model);
    if (state?.isOnTrial) this.failing.set(model, { failures: state.failures, openUntil: 0 });
  }

  /** Only failures that are the model's fault belong here, not those of one input. */
  failed(model: string): void {
    const failures = (this.failing.get(model)?.failures ?? 0) + 1;
    this.failing.set(model, { failures, openUntil: Date.now() + OPEN_MS });
  }
}

export const BREAKER_RULE: string = `failed ${FAILURES_TO_OPEN} times in a row, and is left alone for ${OPEN_MS / 1000} s`;

/** Whether a failure tells of the model's health, and not only of one input. */
export function isModelsFault({ retryable, declined }: ErrorInfo): boolean {
  return retryable && !declined;
}

export function circuitOf({ provider, info }: Model): string {
  return `${provider.name} ${info.model}`;
}
