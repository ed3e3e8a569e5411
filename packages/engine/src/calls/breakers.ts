import type { ErrorInfo } from "@replicate-agent/core";
import type { Model } from "../compiler/catalog.js";
import type { CallEnded } from "../journal/records.js";

const FAILURES_TO_OPEN = 5;
export const OPEN_MS: number = 30_000;

/** A circuit breaker for each model, so that a model which is down is not called again by every step. */
export class Breakers {
  private readonly failing = new Map<string, { failures: number; openUntil: number; isHalfOpen?: boolean }>();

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
      this.failing.set(model, { ...state, openUntil: Date.now() + OPEN_MS, isHalfOpen: true });
    return true;
  }

  /** Records how a call ended. Only a failure that is the model's fault counts against the model. */
  learn(model: string, end: CallEnded): void {
    const state = this.failing.get(model);
    if (end.status === "succeeded") this.failing.delete(model);
    else if (isModelsFault(end.error))
      this.failing.set(model, { failures: (state?.failures ?? 0) + 1, openUntil: Date.now() + OPEN_MS });
    // A trial that failed because of its input has shown nothing, so the next step is let through as another trial.
    else if (end.status === "failed" && state?.isHalfOpen)
      this.failing.set(model, { failures: state.failures, openUntil: 0 });
  }
}

export const BREAKER_RULE: string = `failed ${FAILURES_TO_OPEN} times in a row, and is left alone for ${OPEN_MS / 1000} s`;

/** Whether a failure suggests that the model is unhealthy, and not just that one input was bad. */
export function isModelsFault({ retryable, declined }: ErrorInfo): boolean {
  return retryable && !declined;
}

export function circuitOf({ provider, info }: Model): string {
  return `${provider.name} ${info.model}`;
}
