import type { CancellationScope } from "../calls/cancellation.js";
import type { RunHold } from "../journal/store.js";
import { onAbort } from "../values/abort.js";
import type { RunControls } from "../workflow/running/options.js";

const CANCEL_POLL_MS = 250;

/**
 * Connects the ways to stop a run to its cancellation scope, and returns the function that disconnects them.
 *
 * @param alsoPoll Looks in the store for whatever else other processes may have left for the run.
 */
export function listen(
  cancellation: CancellationScope,
  hold: RunHold,
  { signal, detach, drain }: RunControls,
  alsoPoll?: () => Promise<void>,
): () => void {
  const watching = [
    signal && onAbort(signal, () => cancellation.cancel()),
    detach && onAbort(detach, () => cancellation.detach()),
    drain && onAbort(drain, () => cancellation.drain()),
  ];
  // Another process asks for a cancellation through the store.
  const timer = setInterval(async () => {
    if (await hold.cancelRequested().catch(() => false)) cancellation.cancel();
    await alsoPoll?.().catch(() => {});
  }, CANCEL_POLL_MS);

  return () => {
    for (const stop of watching) stop?.();
    clearInterval(timer);
  };
}
