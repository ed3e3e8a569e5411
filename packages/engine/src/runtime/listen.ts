import type { Stops } from "../calls/cancellation.js";
import type { RunHold } from "../journal/store.js";
import { onAbort } from "../values/abort.js";
import type { RunControls } from "./types.js";

const CANCEL_POLL_MS = 250;

/** One timer asks for all the runs of this process. */
const listening = new Map<RunHold, Stops>();
let timer: NodeJS.Timeout | undefined;

/** Wires up the ways to stop a run, and returns what undoes that. */
export function listen(stops: Stops, hold: RunHold, { signal, detach, drain }: RunControls): () => void {
  const stopSignal = signal && onAbort(signal, () => stops.cancel());
  const stopDetach = detach && onAbort(detach, () => stops.detach());
  const stopDrain = drain && onAbort(drain, () => stops.drain());
  listening.set(hold, stops);
  timer ??= setInterval(askStores, CANCEL_POLL_MS);
  return () => {
    stopSignal?.();
    stopDetach?.();
    stopDrain?.();
    listening.delete(hold);
    if (listening.size > 0) return;
    clearInterval(timer);
    timer = undefined;
  };
}

function askStores(): void {
  for (const [hold, stops] of listening) {
    hold.cancelRequested().then(
      (isRequested) => isRequested && stops.cancel(),
      () => {},
    );
  }
}
