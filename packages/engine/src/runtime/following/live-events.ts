import type { RunEvent } from "../../workflow/running/events.js";

type Listener = (event: RunEvent) => void;

/** Passes on the events of the background runs in this process, so that their listeners need not wait for a poll. */
export class LiveEvents {
  private readonly listeners = new Map<string, Set<Listener>>();

  readonly publish: Listener = (event) => {
    for (const listener of this.listeners.get(event.run) ?? []) listener(event);
  };

  /** Returns the function that ends the subscription. */
  subscribe(run: string, listener: Listener): () => void {
    const listeners = this.listeners.get(run) ?? new Set();
    this.listeners.set(run, listeners.add(listener));
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.listeners.delete(run);
    };
  }
}
