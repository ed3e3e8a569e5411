import type { Provider } from "@replicate-agent/core";
import type { StartWindow } from "./start-window.js";
import { admitStart } from "./start-window.js";

/** Settles what the processes that work on one run must agree on. */
export interface Coordinator {
  /** Whether other processes work on the run too. */
  readonly isShared: boolean;
  /**
   * Asks for a turn to start a call. It counts the start and gives 0, or gives the milliseconds after which to ask again.
   *
   * @param window This process's own starts, and how long the provider has told it to wait.
   */
  admitStart(provider: Provider, window: StartWindow): Promise<number>;
  /** Says whether `key` is this step's. The first step to claim a key has it for the rest of the pass. */
  tryClaim(key: string, step: string): Promise<boolean>;
}

/** Makes the coordinator of a run that has this process to itself. */
export function localCoordinator(): Coordinator {
  const claims = new Map<string, string>();
  return {
    isShared: false,
    admitStart: async (provider, window) => admitStart(window, Date.now(), provider.startsPerMinute),
    async tryClaim(key, step) {
      if (!claims.has(key)) claims.set(key, step);
      return claims.get(key) === step;
    },
  };
}
