import { hasJobs, messageOf, type Provider } from "@replicate-agent/core";
import type { CallState } from "../journal/call-history.js";
import { abandon } from "./call.js";
import type { CallEnvironment } from "./environment.js";
import { cancelJob, finishJob } from "./finish-job.js";
import { recoverJob } from "./start-job.js";

const CANCELED = { code: "canceled", message: "The call was canceled.", retryable: false };

/**
 * Deals with open calls that no step is waiting for: their results are fetched for a later resume, or they are
 * canceled, which still keeps one that has succeeded. A job that cannot be reached stays open.
 */
export async function closeLeftovers(
  run: CallEnvironment,
  calls: readonly CallState[],
  how: "finish" | "cancel",
  providerNamed: (name: string) => Provider,
): Promise<void> {
  const close = async (state: CallState): Promise<void> => {
    if (!state.intent.sent) return abandon(run, state);
    const provider = providerNamed(state.intent.provider);
    if (!hasJobs(provider)) return abandon(run, state);
    if (!state.handle && !(await recoverJob(run, provider, state))) return;
    if (how === "cancel") return cancelJob(run, provider, state, CANCELED);
    return finishJob(run, provider, state, { timeout: undefined, onChunk: undefined });
  };
  const report = ({ intent }: CallState, error: unknown): void =>
    run.notice(`The job on ${intent.model} may still be running: ${messageOf(error)}`, intent.step);
  await Promise.all(calls.map((state) => close(state).catch((error) => report(state, error))));
}
