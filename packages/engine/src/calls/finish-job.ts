import {
  type ErrorInfo,
  errorInfo,
  filesIn,
  type JobHandle,
  type JobProvider,
  type JobResult,
  MAX_SECONDS,
  ReplicateAgentError,
  type Usage,
} from "@replicate-agent/core";
import type { CallState } from "../journal/call-history.js";
import { toData } from "../values/data.js";
import { costOf } from "./cost.js";
import type { CallEnvironment } from "./environment.js";
import { hasCode } from "./stops.js";
import { withDeadline, withGrace } from "./waiting.js";

/** Seconds. With no timeout from the user, a job that takes longer pauses the run and is left to go on. */
export const DEFAULT_TIMEOUT: number = 300;

/** How long a cancel waits for a finished job's files. If they do not come, the job stays open for a resume. */
const COLLECT_GRACE_MS = 5000;

export interface Attendance {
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
  run: CallEnvironment,
  provider: JobProvider,
  state: CallState,
  { timeout, onChunk }: Attendance,
): Promise<void> {
  const { model } = state.intent;
  const handle = state.handle as JobHandle;
  const expired = (): Error =>
    timeout === undefined
      ? new ReplicateAgentError(
          `${model} is still running after ${patience} s. It was left to go on, since a canceled job is charged too.`,
          { code: "still_running" },
        )
      : timedOut(model, timeout);
  // Nobody may be there to resume a run on workers before the job's output expires, so they wait on.
  const patience = run.peers ? MAX_SECONDS : DEFAULT_TIMEOUT;
  let result: JobResult;
  try {
    result = await withDeadline(timeout ?? patience, expired, run.stops.interrupted, (signal) =>
      provider.wait(handle, { signal, onChunk }),
    );
  } catch (error) {
    if (!hasCode(error, "timeout", "canceled")) throw error;
    return cancelJob(run, provider, state, errorInfo(error));
  }
  // A job that someone else canceled is a failed attempt, not a cancellation of this run.
  await recordResult(
    run,
    provider,
    state,
    result.status === "canceled" ? { ...result, status: "failed" } : result,
  );
}

/** Cancels a started job. One that turns out to have succeeded is kept. */
export async function cancelJob(
  run: CallEnvironment,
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
  run: CallEnvironment,
  provider: JobProvider,
  state: CallState,
  result: JobResult,
): Promise<void> {
  if (result.status !== "succeeded") return recordFailure(run, state, result);
  let value: unknown;
  try {
    const { detached, interrupted } = run.stops;
    value = await withGrace(detached, interrupted, COLLECT_GRACE_MS, async (signal) =>
      provider.collect
        ? provider.collect(result, {
            signal,
            saveFile: run.files.save,
            model: state.intent.model,
            outputType: state.intent.outputType,
          })
        : result.output,
    );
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
  await recordSuccess(run, state, value, result.usage);
}

export function recordSuccess(
  { journal }: CallEnvironment,
  { intent }: CallState,
  output: unknown,
  reported: Usage = {},
): Promise<void> {
  const { call, model, pricing } = intent;
  const value = toData(output, `The output of ${model}`);
  const usage = { ...reported, outputs: reported.outputs ?? Math.max(1, filesIn(value).length) };
  const cost = costOf(pricing, usage);
  return journal.commit({
    type: "call.ended",
    call,
    model,
    status: "succeeded",
    value: journal.store(value),
    usage,
    cost,
  });
}

export function recordFailure(
  { journal }: CallEnvironment,
  { intent }: CallState,
  { status, error, usage = {}, charged }: Exclude<JobResult, { status: "succeeded" }>,
): Promise<void> {
  const { call, model, pricing, reserved } = intent;
  const cost = charged ? (costOf(pricing, usage) ?? (reserved || null)) : 0;
  return journal.commit({
    type: "call.ended",
    call,
    model,
    status,
    error: journal.storeError(error),
    usage,
    cost,
  });
}

export function truncationNotice(model: string): string {
  return `The reply of ${model} reached its token limit, so it may be cut short.`;
}
