import type { JobResult, WaitContext } from "@replicate-agent/core";
import { ProviderError } from "@replicate-agent/core";
import { isStatus } from "../jobs/http-error.js";
import { CANCEL_TIMEOUT_MS, pollAfterCancel, pollPauseMs } from "../jobs/polling.js";
import { sleep } from "../jobs/retry.js";
import type { Api } from "./api.js";
import { type Prediction, read } from "./replies.js";
import { type ModelTraits, resultOf } from "./result.js";
import type { PredictionHandle } from "./start.js";
import { followStream } from "./stream.js";

export type Job = PredictionHandle & ModelTraits;

/** While a stream is open, polls only guard against its going quiet. */
const STREAMING_POLL_MS = 2000;

/** Polls until the prediction ends. If there is a stream, it supplies live text, and its end triggers the next poll. */
export async function waitFor(
  api: Api,
  job: Job,
  { signal, onChunk, onStatus }: WaitContext,
): Promise<JobResult> {
  const startedAt = Date.now();
  const finished = new AbortController();
  const stop = (): void => finished.abort(signal.reason);
  signal.throwIfAborted();
  signal.addEventListener("abort", stop);

  let shown = "";
  const show = (text: string): void => {
    shown += text;
    onChunk?.(text);
  };
  // A file's stream carries the file itself, which is downloaded later anyway.
  const streamable =
    job.stream !== null &&
    onChunk !== undefined &&
    (job.text || job.untyped) &&
    !job.stream.includes("/v1/files/");
  let stream = streamable
    ? followStream(job.stream as string, api.settings, finished.signal, show).then(() => {
        stream = undefined;
      })
    : undefined;

  let hasUnpacedPoll = true;
  try {
    for (;;) {
      if (stream) await Promise.race([stream, sleep(STREAMING_POLL_MS, finished.signal)]);
      else await sleep(pollPauseMs(startedAt), finished.signal);
      if (hasUnpacedPoll && !stream) hasUnpacedPoll = false;
      else await api.waitForPollSlot(finished.signal);
      const prediction = await poll(api, job, api.settings.retryTimeoutMs, finished.signal);
      onStatus?.(prediction.status === "starting" ? "starting" : "running");
      const result = resultOf(prediction, job, api.clockSkewMs);
      const soFar =
        job.text && (result?.status === "succeeded" || !stream)
          ? [prediction.output ?? []].flat().join("")
          : "";
      if (soFar.length > shown.length && soFar.startsWith(shown)) show(soFar.slice(shown.length));
      if (result) return result;
    }
  } finally {
    signal.removeEventListener("abort", stop);
    if (stream) finished.abort();
  }
}

/** Cancels a prediction, and reads how it ended, since it may have succeeded first. */
export async function cancelPrediction(api: Api, job: Job): Promise<JobResult> {
  const timeoutMs = Math.min(CANCEL_TIMEOUT_MS, api.settings.retryTimeoutMs);
  const action = `cancel prediction ${job.id}`;
  const path = `/predictions/${encodeURIComponent(job.id)}/cancel`;
  const deadline = Date.now() + timeoutMs;
  let prediction: Prediction;
  try {
    prediction = await api.sendWithRetry(
      { method: "POST", path, read: read.prediction },
      { action, timeoutMs },
    );
  } catch (error) {
    if (isStatus(error, 404)) {
      return {
        status: "canceled",
        charged: true,
        error: { code: error.code, message: error.message, retryable: false },
      };
    }
    if (!isStatus(error, 400, 409, 422)) throw error;
    prediction = await poll(api, job, timeoutMs);
  }
  return (
    resultOf(prediction, job, api.clockSkewMs) ??
    pollAfterCancel(action, deadline, async () => {
      const latest = await poll(api, job, timeoutMs);
      return resultOf(latest, job, api.clockSkewMs) ?? latest.status;
    })
  );
}

async function poll(api: Api, { id }: Job, timeoutMs: number, signal?: AbortSignal): Promise<Prediction> {
  const request = { path: `/predictions/${encodeURIComponent(id)}`, read: read.prediction };
  try {
    return await api.sendWithRetry(request, { action: `read prediction ${id}`, timeoutMs, signal });
  } catch (cause) {
    if (!isStatus(cause, 404)) throw cause;
    throw new ProviderError(
      `Replicate does not know prediction ${id}. Use the token of the account that started it, or cancel the run to give it up.`,
      { code: "unknown_job", cause },
    );
  }
}
