/** A minute, and a margin for the time that a request takes to leave and to arrive. */
const WINDOW_MS = 62_000;

/**
 * The times of an account's latest starts, oldest first, and the time before which the provider has asked for no more.
 */
export interface StartWindow {
  readonly starts: number[];
  notBefore: number;
}

/** Counts a start and gives 0, or gives the milliseconds after which to ask again. */
export function admitStart(window: StartWindow, now: number, perMinute: number | undefined): number {
  const { starts, notBefore } = window;
  if (now < notBefore) return notBefore - now;
  if (perMinute === undefined) return 0;
  while ((starts[0] ?? Infinity) <= now - WINDOW_MS) starts.shift();
  if (starts.length >= perMinute) return (starts[0] as number) + WINDOW_MS - now;
  starts.push(now);
  return 0;
}
