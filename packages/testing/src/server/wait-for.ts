import { setTimeout as sleep } from "node:timers/promises";

const DEADLINE_MS = 30_000;
const INTERVAL_MS = 2;

/** Polls, since the condition may read anything and not only the server's state. */
export async function waitFor(condition: () => boolean, closed: AbortSignal): Promise<void> {
  const deadline = performance.now() + DEADLINE_MS;
  while (!condition()) {
    if (closed.aborted) throw new Error(`The stand-in closed before this held: ${condition}`);
    if (performance.now() > deadline) throw new Error(`Still false after ${DEADLINE_MS} ms: ${condition}`);
    await sleep(INTERVAL_MS);
  }
}
