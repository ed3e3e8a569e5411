import { isPlainObject, type LostStart, ProviderError, type RecoverContext } from "@replicate-agent/core";
import { isStatus } from "../jobs/http-error.js";
import { claimFirstMatch, likeliestFirst, searchWindow } from "../jobs/lost-job.js";
import { lookUpTimeoutMs } from "../jobs/settings.js";
import type { Api } from "./api.js";
import type { Job } from "./endpoint.js";
import { listedRequest, requestsSince, timeOf } from "./history.js";
import { readStatus } from "./queue.js";
import type { HistoryItem } from "./replies.js";

/** The statuses by which the history refuses a key, or an endpoint, that it will never serve. */
const NO_HISTORY = [400, 403, 404];

/** Looks once for the job of a lost submit, and claims it. It never lets the engine conclude that there is none. */
export async function recoverRequest(
  api: Api,
  lost: LostStart,
  context: RecoverContext,
): Promise<Job | undefined> {
  const { model: endpoint, sentAt } = lost;
  if (lost.job !== undefined) return adopt(api, { id: lost.job, endpoint, sentAt }, context);

  const listed = await requestsSince(api, endpoint, sentAt, context.signal).catch((cause) => {
    if (!isStatus(cause, ...NO_HISTORY) || (cause.code !== "rejected" && cause.code !== "not_found"))
      throw cause;
    throw new ProviderError(`The history of ${endpoint} cannot be searched. ${cause.message}`, {
      code: "doubtful_job",
      cause,
    });
  });
  const unclaimed: HistoryItem[] = [];
  for (const item of listed) if (!(await context.isClaimed(item.request_id))) unclaimed.push(item);

  const isLate = (item: HistoryItem): boolean => timeOf(item) > searchWindow(sentAt).until;
  const candidates = likeliestFirst(
    unclaimed.filter((item) => !isLate(item)),
    sentAt,
    timeOf,
  );
  const id = await claimFirstMatch(candidates, context, (item) => ({
    job: item.request_id,
    id: item.request_id,
    input: inputOf(item),
  }));
  if (id !== undefined) return { id, endpoint, sentAt };

  // A request with the same input but a later date is another program's, unless fal dates a request by when it left the
  // queue. It is shown without its input, so that the engine names it to the user and does not adopt it.
  for (const item of unclaimed.filter(isLate)) {
    const [input, job] = [inputOf(item), { id: item.request_id }];
    if (input && context.matches(input, job)) context.matches(undefined, job);
  }

  // The history may leave a request out until it has started or ended, so there may always be one more job, whose input
  // cannot be seen. Reporting that job makes the engine search for the whole `listDelay` and then pause with
  // `doubtful_job`, and each resume looks again. Throwing `doubtful_job` here would end the search at its first look.
  context.matches(undefined);
  return undefined;
}

/** The queue knows a request by its id even while the history does not list it. */
async function adopt(api: Api, job: Job, context: RecoverContext): Promise<Job | undefined> {
  const { signal } = context;
  const item = await listedRequest(api, job, signal).catch((error) =>
    isStatus(error, ...NO_HISTORY) ? undefined : Promise.reject(error),
  );
  if (!item && !(await readStatus(api, job, { timeoutMs: lookUpTimeoutMs(api.settings), signal })))
    return undefined;
  return claimFirstMatch([job], context, ({ id }) => ({ job, id, input: item && inputOf(item) }));
}

/** The history has no input if the account does not store payloads. */
function inputOf({ json_input }: HistoryItem): Record<string, unknown> | undefined {
  return isPlainObject(json_input) ? json_input : undefined;
}
