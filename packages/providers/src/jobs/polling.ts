import { type JobResult, ProviderError } from "@replicate-agent/core";
import { sleep } from "./retry.js";

const MIN_POLL_MS = 50;
const MAX_POLL_MS = 2000;
const CANCEL_POLL_MS = 250;

export const CANCEL_TIMEOUT_MS: number = 10_000;

/** Each pause is a fifth of the time so far, so polling adds at most a fifth to a job's time. */
export function pollPauseMs(startedAt: number): number {
  return Math.min(Math.max((Date.now() - startedAt) / 5, MIN_POLL_MS), MAX_POLL_MS);
}

/**
 * Waits for a job that was still going after its cancel, and throws `unreachable` at the deadline.
 *
 * @param poll It gives the job's result, or else a word for the state that the job is in.
 */
export async function pollAfterCancel(
  action: string,
  deadline: number,
  poll: () => Promise<JobResult | string>,
): Promise<JobResult> {
  for (;;) {
    await sleep(CANCEL_POLL_MS);
    const state = await poll();
    if (typeof state !== "string") return state;
    if (Date.now() > deadline)
      throw new ProviderError(`Could not ${action}: it is still ${state}.`, {
        code: "unreachable",
        retryable: true,
      });
  }
}
