import { hasJobs, messageOf } from "@replicate-agent/core";
import type { CallState } from "../journal/call-history.js";
import { cancelJob, finishJob, leftRunningNotice } from "./finish-job.js";
import { abandon } from "./record-end.js";
import { recoverJob } from "./recover-job.js";
import type { RunScope } from "./scopes.js";

const CANCELED = { code: "canceled", message: "The call was canceled.", retryable: false };

/**
 * Closes the open calls that no step is waiting for. With `finish`, their results are fetched for a later resume. With
 * `cancel`, their jobs are canceled, but a result that is already there is kept. A job that cannot be reached stays
 * open.
 */
export async function closeOrphanedCalls(
  run: RunScope,
  calls: readonly CallState[],
  how: "finish" | "cancel",
): Promise<void> {
  const close = async (state: CallState): Promise<void> => {
    const { intent } = state;
    if (!intent.sent) return abandon(run, state);
    const provider = run.runtime.catalog.provider(intent.provider);
    if (!hasJobs(provider)) return abandon(run, state);

    if (how === "cancel")
      return mayCancel(state)
        ? cancelJob(run, provider, state, CANCELED)
        : run.notice(leftRunningNotice(state), intent.step);
    if (
      state.handle ||
      (await recoverJob(run, provider, state, (await provider.describe(intent.model)).inputSchema))
    )
      await finishJob(run, provider, state, { timeout: undefined, onChunk: undefined });
  };

  const report = ({ intent }: CallState, error: unknown): void =>
    run.notice(`The job on ${intent.model} may still be running: ${messageOf(error)}`, intent.step);
  await Promise.all(calls.map((state) => close(state).catch((error) => report(state, error))));
}

/** A job is canceled only if the provider's reply named it. A job that a search found may be another program's. */
export function mayCancel({ handle, inferred }: CallState): boolean {
  return handle !== undefined && !inferred;
}
