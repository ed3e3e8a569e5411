/** Tells the server's time, and owns the server's timers so that no timer outlives the server. */
export class Clock {
  readonly #skewMs: number;
  readonly #timers = new Set<NodeJS.Timeout>();
  #stopped = false;

  constructor(skewMs: number) {
    this.#skewMs = skewMs;
  }

  now(): number {
    return Date.now() + this.#skewMs;
  }

  /** Never resolves once the clock has stopped, which halts whatever was waiting. */
  sleep(ms: number): Promise<void> {
    return new Promise((resolve) => {
      if (this.#stopped) return;
      if (ms <= 0) return resolve();
      const timer = setTimeout(() => {
        this.#timers.delete(timer);
        resolve();
      }, ms);
      this.#timers.add(timer);
    });
  }

  stop(): void {
    this.#stopped = true;
    for (const timer of this.#timers) clearTimeout(timer);
  }
}

export function timestamp(ms: number): string {
  return new Date(ms).toISOString();
}
