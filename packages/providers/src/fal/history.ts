import { readPages, searchWindow } from "../jobs/lost-job.js";
import { lookUpTimeoutMs } from "../jobs/settings.js";
import type { Api } from "./api.js";
import type { Job } from "./endpoint.js";
import { type HistoryItem, read } from "./replies.js";

type Filters = Readonly<Record<string, string>>;

/** The requests to an endpoint that fal lists since a submit was sent, oldest first. */
export async function requestsSince(
  api: Api,
  endpoint: string,
  sentAt: number,
  signal: AbortSignal,
): Promise<HistoryItem[]> {
  const { from, until } = searchWindow(sentAt);
  const filters = { endpoint_id: endpoint, start: new Date(from).toISOString() };
  // fal does not say which of a request's times `end` is compared with, so it could hide a job that ran for long. It is
  // used only when there are too many requests to read them all.
  const all = await list(api, filters, signal);
  const early = all.isComplete
    ? []
    : (await list(api, { ...filters, end: new Date(until).toISOString() }, signal)).items;
  const byId = new Map([...all.items, ...early].map((item) => [item.request_id, item]));
  return [...byId.values()].filter((item) => !(timeOf(item) < from)).sort((a, b) => timeOf(a) - timeOf(b));
}

/** What the history has on one request, if it lists the request. */
export async function listedRequest(
  api: Api,
  { id, endpoint, sentAt }: Job,
  signal?: AbortSignal,
): Promise<HistoryItem | undefined> {
  const start = new Date(searchWindow(sentAt).from).toISOString();
  const { items } = await list(api, { endpoint_id: endpoint, request_id: id, start }, signal);
  return items.find(({ request_id }) => request_id === id);
}

/** When a request was sent, or NaN if the history does not say. */
export function timeOf({ sent_at }: HistoryItem): number {
  return Date.parse(sent_at ?? "");
}

function list(
  api: Api,
  filters: Filters,
  signal?: AbortSignal,
): Promise<{ items: HistoryItem[]; isComplete: boolean }> {
  return readPages(async (cursor) => {
    if (signal) await api.waitForPollSlot(signal);
    const query = new URLSearchParams({
      ...filters,
      expand: "payloads",
      limit: "100",
      ...(cursor && { cursor }),
    });
    const { items, next_cursor } = await api.sendWithRetry(
      { service: "platform", path: `/v1/models/requests/by-endpoint?${query}`, read: read.history },
      {
        action: `read fal's history of ${filters.endpoint_id}`,
        timeoutMs: lookUpTimeoutMs(api.settings),
        signal,
      },
    );
    return { items, next: next_cursor || undefined };
  });
}
