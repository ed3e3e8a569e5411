import type PQueue from "p-queue";

const watchers = new WeakMap<AbortSignal, Set<() => void>>();

/**
 * Calls `action` when the signal aborts, and returns a function that stops watching. All watchers of a signal share one
 * listener, because the cost of `addEventListener` grows with the number of listeners.
 */
export function onAbort(signal: AbortSignal, action: () => void): () => void {
  const actions = watchers.get(signal) ?? new Set();
  if (!watchers.has(signal)) {
    watchers.set(signal, actions);
    signal.addEventListener("abort", () => actions.forEach((each) => void each()), { once: true });
  }
  if (signal.aborted) action();
  else actions.add(action);
  return () => void actions.delete(action);
}

/** Rejects with the signal's own reason, as `throwIfAborted` does. */
export async function sleep(ms: number, signal: AbortSignal): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const elapsed = new Promise<void>((resolve) => {
    if (ms > 0) timer = setTimeout(resolve, ms);
    else resolve();
  });
  await untilAborted(elapsed, signal).finally(() => clearTimeout(timer));
  signal.throwIfAborted();
}

/**
 * Runs `task` when the queue reaches it. An abort removes a waiting task, but a task that has begun is left to finish.
 */
export function inTurn<T>(
  queue: PQueue,
  signal: AbortSignal,
  task: () => Promise<T>,
  priority = 0,
): Promise<T> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const stopWatching = onAbort(signal, () => reject(signal.reason));
    const begin = async (): Promise<void> => {
      stopWatching();
      if (!signal.aborted) resolve(await task());
    };
    queue.add(begin, { priority }).catch(reject);
  });
}

/** Stops waiting for `work` when the signal aborts, whether or not the work heeds it. */
export async function untilAborted<T>(work: T | Promise<T>, signal: AbortSignal): Promise<T> {
  if (!(work instanceof Promise)) return work;
  return new Promise((resolve, reject) => {
    work.then(resolve, reject).finally(onAbort(signal, () => reject(signal.reason)));
  });
}

/**
 * Runs `task` with a signal that aborts when `parent` does. If `seconds` is set, the signal also aborts after that
 * long, with the error that `expired` gives. The task can call `restart` to start the countdown again.
 */
export async function withDeadline<T>(
  seconds: number | undefined,
  expired: () => Error,
  parent: AbortSignal,
  task: (signal: AbortSignal, restart: () => void) => T | Promise<T>,
): Promise<T> {
  parent.throwIfAborted();
  const controller = new AbortController();
  let timer =
    seconds === undefined ? undefined : setTimeout(() => controller.abort(expired()), seconds * 1000);
  const stopWatching = onAbort(parent, () => controller.abort(parent.reason));
  try {
    return await untilAborted(
      task(controller.signal, () => void timer?.refresh()),
      controller.signal,
    );
  } catch (error) {
    throw controller.signal.aborted ? controller.signal.reason : error;
  } finally {
    clearTimeout(timer);
    timer = undefined;
    stopWatching();
  }
}

/** Runs `task` with a signal that aborts with `now`, or `graceMs` after `soon`. */
export async function withGrace<T>(
  now: AbortSignal,
  soon: AbortSignal,
  graceMs: number,
  task: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const watching = [
    onAbort(now, () => controller.abort(now.reason)),
    onAbort(soon, () => {
      timer = setTimeout(() => controller.abort(soon.reason), graceMs);
    }),
  ];
  try {
    return await task(controller.signal);
  } finally {
    clearTimeout(timer);
    for (const stop of watching) stop();
  }
}
