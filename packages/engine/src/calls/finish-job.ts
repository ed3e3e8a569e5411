import type { JobSuccess } from "@replicate-agent/core";
import {
  type ErrorInfo,
  errorInfo,
  findLeaves,
  type JobHandle,
  type JobProvider,
  type JobResult,
  ReplicateAgentError,
} from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import type { CallState } from "../journal/call-history.js";
import type { CallIntended } from "../journal/records.js";
import { withDeadline, withGrace } from "../values/abort.js";
import { hasCode } from "../values/errors.js";
import { markMainFile } from "../values/main-file.js";
import { recordFailure, recordSuccess } from "./record-end.js";
import { replyOf } from "./replies/reply.js";
import type { RunScope } from "./scopes.js";

/** When to tell the user that a model is still starting, and that a job is slow. */
const COLD_START_MS = 20_000;
const SLOW_MS = 120_000;

/** How long a cancel waits for a finished job's files. If they do not come, the job stays open for a resume. */
const COLLECT_GRACE_MS = 5000;

export interface WaitOptions {
  /** Set only by the user. */
  readonly timeout: number | undefined;
  readonly onChunk: ((text: string) => void) | undefined;
}

export function timedOut(model: string, seconds: number): ReplicateAgentError {
  return new ReplicateAgentError(`${model} did not finish within ${seconds} s, and was canceled.`, {
    code: "timeout",
    retryable: true,
  });
}

/** Waits for a started job, and journals its end. If this throws, the job is still open and a resume reattaches. */
export async function finishJob(
  run: RunScope,
  provider: JobProvider,
  state: CallState,
  { timeout, onChunk }: WaitOptions,
): Promise<void> {
  const { model } = state.intent;
  const { interrupted } = run.cancellation;
  const { onStatus, stopWatching } = watchForDelays(run, state.intent);
  const wait = (signal: AbortSignal): Promise<JobResult> =>
    provider.wait(state.handle as JobHandle, { signal, onChunk, onStatus });

  let result: JobResult;
  try {
    result = await withDeadline(timeout, () => timedOut(model, timeout as number), interrupted, wait).finally(
      stopWatching,
    );
  } catch (error) {
    if (!hasCode(error, "timeout", "canceled")) throw error;
    if (!state.inferred) return cancelJob(run, provider, state, errorInfo(error));
    run.notice(leftRunningNotice(state), state.intent.step);
    if (error.code === "canceled") throw error;
    throw new ReplicateAgentError(
      `${model} did not finish within ${timeout} s, and was left running.`,
      error,
    );
  }

  // A job that someone else canceled is a failed attempt, not a cancellation of this run.
  await recordResult(
    run,
    provider,
    state,
    result.status === "canceled" ? { ...result, status: "failed" } : result,
  );
}

/**
 * Gives notices when a job is slow. A job may take as long as its provider keeps it alive, so the user needs to know
 * why nothing seems to happen.
 */
function watchForDelays(run: RunScope, { model, step }: CallIntended) {
  let isStarting = false;
  const cold = `${model} is starting up, which can take some minutes for a model that has not run lately.`;
  const slow = `${model} is taking over two minutes. The run waits for as long as the job is alive.`;
  const timers = [
    setTimeout(() => isStarting && run.notice(cold, step), COLD_START_MS),
    setTimeout(() => run.notice(slow, step), SLOW_MS),
  ];
  return {
    onStatus(status: "starting" | "running"): void {
      isStarting = status === "starting";
    },
    stopWatching: (): void => timers.forEach(clearTimeout),
  };
}

/** Explains why a job was not canceled: it was found by a search, or it has not been found at all. */
export function leftRunningNotice({ intent, handle }: CallState): string {
  return handle
    ? `Job ${handle.id} on ${intent.model} was left running. It was found after a lost reply, so it may be another program's.`
    : `A request to start ${intent.model} had no clear reply. If it made a job, that job was left running.`;
}

/** Cancels a started job. If the job turns out to have succeeded, its result is kept. */
export async function cancelJob(
  run: RunScope,
  provider: JobProvider,
  state: CallState,
  reason: ErrorInfo,
): Promise<void> {
  const result = await provider.cancel(state.handle as JobHandle);
  const status = reason.code === "timeout" ? "failed" : "canceled";
  await recordResult(
    run,
    provider,
    state,
    result.status === "canceled" ? { ...result, status, error: reason } : result,
  );
}

async function recordResult(
  run: RunScope,
  provider: JobProvider,
  state: CallState,
  result: JobResult,
): Promise<void> {
  if (result.status !== "succeeded") return recordFailure(run, state, result);

  let value: unknown;
  try {
    value = await collect(run, provider, state, result);
  } catch (error) {
    if (!hasCode(error, "output_expired")) throw error;
    return recordFailure(run, state, {
      status: "failed",
      error: errorInfo(error),
      usage: result.usage,
      charged: true,
    });
  }

  if (result.truncated) run.notice(truncationNotice(state.intent.model), state.intent.step);
  if (result.notice) run.notice(result.notice, state.intent.step);
  const output = markMainFile(await run.files.keep(value), provider.mainKeys);
  const reply = replyOf(output, { truncated: result.truncated });
  await recordSuccess(run, state, reply, result.usage);
}

/** Gives a job's output with its files saved. If the provider has dropped the output, its links may still work. */
async function collect(
  run: RunScope,
  provider: JobProvider,
  state: CallState,
  result: JobSuccess,
): Promise<unknown> {
  const { journal, files, cancellation } = run;
  const { intent, linked } = state;
  const { call, model, outputType } = intent;
  const fetchFiles = (success: JobSuccess): Promise<unknown> =>
    withGrace(cancellation.detached, cancellation.interrupted, COLLECT_GRACE_MS, async (signal) =>
      provider.collect
        ? provider.collect(success, { signal, saveFile: files.save, model, outputType })
        : success.output,
    );

  if (linked !== undefined) {
    const earlier = { ...(journal.decode(linked) as JobSuccess), expiresAt: 0 };
    return fetchFiles(result).catch((error) =>
      hasCode(error, "output_expired") ? fetchFiles(earlier) : Promise.reject(error),
    );
  }

  const hasLinks = findLeaves(result.output, isText).some((text) => /^https?:\/\//.test(text));
  if (hasLinks && result.expiresAt !== undefined)
    journal.append({ type: "call.linked", call, result: journal.encodeStepInput(result) });
  return fetchFiles(result);
}

export function truncationNotice(model: string): string {
  return `The reply of ${model} reached its token limit, so it may be cut short.`;
}
