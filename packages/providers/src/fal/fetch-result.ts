import type { JobResult } from "@replicate-agent/core";
import type { TextReply } from "../http/fetch.js";
import { isStatus } from "../jobs/http-error.js";
import type { RetryPolicy } from "../jobs/retry.js";
import type { Api } from "./api.js";
import { type Job, requestPath } from "./endpoint.js";
import { listedRequest } from "./history.js";
import { problemOf } from "./problem.js";
import type { Status } from "./replies.js";
import { failureOf, REMOVED, successOf, usageOf } from "./result.js";

export type Patience = Omit<RetryPolicy, "action">;

const NOT_FINISHED = "Request is still in progress";

/** Reads how a completed request ended. Its status does not tell: a failed or canceled request is completed too. */
export function fetchResult(api: Api, job: Job, status: Status, patience: Patience): Promise<JobResult> {
  const { signal } = patience;
  return api.retrying({ action: `read the result of request ${job.id}`, ...patience }, async () => {
    const reply = await api.reply({ service: "queue", path: requestPath(job) }, signal);
    const usage = usageOf(reply, status);
    if (reply.status >= 200 && reply.status < 300)
      return successOf(job, JSON.parse(reply.text), usage, api.clockSkewMs);
    if (problemOf(reply.text).reason === NOT_FINISHED) throw new Error("it is not ready");
    if (isStoredFailure(reply, status)) return failureOf(job, reply, usage, status);
    if (reply.status === 404)
      return (
        (await resultFromHistory(api, job, signal, status)) ?? successOf(job, REMOVED, usage, api.clockSkewMs)
      );
    if (reply.status >= 500) {
      // A bare 5xx may be the job's failure or a passing fault of this read, and only the history can tell them apart.
      const listed = await resultFromHistory(api, job, signal, status).catch(() => undefined);
      if (listed && listed.status !== "succeeded") return listed;
    }
    throw api.errorOf(reply);
  });
}

/** The history can outlast the queue's copy of a result. It does not have the billed units. */
export async function resultFromHistory(
  api: Api,
  job: Job,
  signal?: AbortSignal,
  status?: Status,
): Promise<JobResult | undefined> {
  const item = await listedRequest(api, job, signal).catch((error) =>
    isStatus(error, 400, 403, 404) ? undefined : Promise.reject(error),
  );
  if (!item?.status_code) return undefined;
  const reply = {
    status: item.status_code,
    headers: new Headers(),
    text: JSON.stringify(item.json_output ?? {}),
  };
  const usage = usageOf(reply, status);
  return reply.status < 300
    ? successOf(job, item.json_output ?? REMOVED, usage, api.clockSkewMs)
    : failureOf(job, reply, usage, status);
}

/** Taking a fault of the read for the job's failure would buy a finished job again, so this needs a positive sign. */
function isStoredFailure({ status, headers, text }: TextReply, { error, error_type }: Status): boolean {
  if (error || error_type) return true;
  if (status === 422 || status === 499) return true;
  const isOfJob = problemOf(text).isOfJob || headers.get("x-fal-error-type") !== null;
  // The model's own replies carry the request's id. The queue's refusals of this read may too, so they are left out.
  const isModelsRefusal =
    status >= 400 &&
    status < 500 &&
    ![401, 402, 403, 404, 408, 429].includes(status) &&
    headers.get("x-fal-request-id") !== null;
  return isOfJob || isModelsRefusal;
}
