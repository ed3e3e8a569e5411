import { setTimeout } from "node:timers/promises";
import type PQueue from "p-queue";

/** Rejects with the signal's own reason, as `throwIfAborted` does. */
export async function sleep(ms: number, signal: AbortSignal): Promise<void> {
  if (ms > 0) await setTimeout(ms, undefined, { signal }).catch(() => {});
  signal.throwIfAborted();
}

/** Runs `task` in its turn. The signal can take it out of the queue, but once it has begun it is left to finish. */
export function inTurn<T>(
  queue: PQueue,
  signal: AbortSignal,
  task: () => Promise<T>,
  priority = 0,
): Promise<T> {
  signal.throwIfAborted();
  const queued = new AbortController();
  const leave = (): void => queued.abort(signal.reason);
  signal.addEventListener("abort", leave, { once: true });
  const begin = (): Promise<T> => {
    signal.removeEventListener("abort", leave);
    return task();
  };
  return queue.add(begin, { signal: queued.signal, priority });
}

/** Stops waiting for `work` when the signal aborts, whether or not the work heeds it. */
export async function untilAborted<T>(work: T | Promise<T>, signal: AbortSignal): Promise<T> {
  if (!(work instanceof Promise)) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
    if (signal.aborted) abort();
  });
}

/** Runs `task` with a signal that aborts with `parent`, or after `seconds` with the error that `expired` gives. */
export async function withDeadline<T>(
  seconds: number,
  expired: () => Error,
  parent: AbortSignal,
  task: (signal: AbortSignal) => T | Promise<T>,
): Promise<T> {
  parent.throwIfAborted();
  const controller = new AbortController();
  const follow = (): void => controller.abort(parent.reason);
  const timer = globalThis.setTimeout(() => controller.abort(expired()), seconds * 1000);
  parent.addEventListener("abort", follow, { once: true });
  try {
    return await untilAborted(task(controller.signal), controller.signal);
  } catch (error) {
    throw controller.signal.aborted ? controller.signal.reason : error;
  } finally {
    clearTimeout(timer);
    parent.removeEventListener("abort", follow);
  }
}
