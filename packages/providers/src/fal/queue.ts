import { type CallRequest, type JobResult, ProviderError, type WaitContext } from "@replicate-agent/core";
import { isStatus } from "../jobs/http-error.js";
import { CANCEL_TIMEOUT_MS, pollAfterCancel, pollPauseMs } from "../jobs/polling.js";
import { sleep } from "../jobs/retry.js";
import { startOnce } from "../jobs/start-once.js";
import type { Api } from "./api.js";
import { assertEndpoint, type Job, requestPath } from "./endpoint.js";
import { fetchResult, type Patience, resultFromHistory } from "./fetch-result.js";
import { read, type Status } from "./replies.js";

/** Submits a request once. fal's own retries stay on, since they keep the request's id and are not billed. */
export async function submit(api: Api, { model: endpoint, input }: CallRequest): Promise<Job> {
  assertEndpoint(endpoint);
  api.assertKey();
  const sentAt = Date.now() + api.clockSkewMs;
  const { request_id } = await startOnce(api.settings, (idleMs) =>
    api.send({
      service: "queue",
      method: "POST",
      path: `/${endpoint}`,
      body: input,
      read: read.submitted,
      idleMs,
    }),
  );
  return { id: request_id, endpoint, sentAt };
}

export async function waitFor(api: Api, job: Job, { signal, onStatus }: WaitContext): Promise<JobResult> {
  const startedAt = Date.now();
  for (let polls = 0; ; polls += 1) {
    await sleep(pollPauseMs(startedAt), signal);
    if (polls > 0) await api.waitForPollSlot(signal);
    const state = await poll(api, job, { timeoutMs: api.settings.retryTimeoutMs, signal });
    if (typeof state !== "string") return state;
    onStatus?.(state === "queued" ? "starting" : "running");
  }
}

/** Cancels a request, and reads how it ended. A running model decides for itself whether to stop, so it may succeed. */
export async function cancelRequest(api: Api, job: Job): Promise<JobResult> {
  const timeoutMs = Math.min(CANCEL_TIMEOUT_MS, api.settings.retryTimeoutMs);
  const action = `cancel request ${job.id}`;
  const deadline = Date.now() + timeoutMs;
  const answer = await api.retrying({ action, timeoutMs }, async () => {
    const reply = await api.reply({ service: "queue", method: "PUT", path: `${requestPath(job)}/cancel` });
    // 400 says that the request has already ended.
    if (reply.status >= 300 && reply.status !== 400 && reply.status !== 404) throw api.errorOf(reply);
    return reply.status;
  });
  if (answer === 404) {
    const error = { code: "not_found", message: `fal does not know request ${job.id}.`, retryable: false };
    return (await resultFromHistory(api, job)) ?? { status: "canceled", charged: true, error };
  }
  const look = (): Promise<JobResult | string> => poll(api, job, { timeoutMs });
  const first = await look();
  const result = typeof first === "string" ? await pollAfterCancel(action, deadline, look) : first;
  // 200 says that the request was taken out of the queue, where time is free.
  return result.status === "canceled" && answer === 200 && !result.usage?.units
    ? { ...result, charged: false }
    : result;
}

/** Gives `undefined` if the queue does not know the request. */
export function readStatus(api: Api, job: Job, patience: Patience): Promise<Status | undefined> {
  return api
    .sendWithRetry(
      { service: "queue", path: `${requestPath(job)}/status`, read: read.status },
      { action: `read request ${job.id}`, ...patience },
    )
    .catch((error) => (isStatus(error, 404) ? undefined : Promise.reject(error)));
}

async function poll(api: Api, job: Job, patience: Patience): Promise<JobResult | "queued" | "running"> {
  const status = await readStatus(api, job, patience);
  if (status?.status === "COMPLETED") return fetchResult(api, job, status, patience);
  if (status) return status.status === "IN_QUEUE" ? "queued" : "running";
  const remembered = await resultFromHistory(api, job, patience.signal);
  if (remembered) return remembered;
  throw new ProviderError(
    `fal does not know request ${job.id}. Use a key of the account that submitted it, or cancel the run to give it up.`,
    { code: "unknown_job" },
  );
}
