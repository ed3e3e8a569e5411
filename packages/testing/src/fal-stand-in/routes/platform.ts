import { timestamp } from "../../server/clock.js";
import type { Reply } from "../../server/reply.js";
import type { RouteRequest } from "../../server/route-request.js";
import { hasWords } from "../../server/words.js";
import type { Job } from "../job.js";
import { documentOf } from "../openapi.js";
import { jsonReply, platformProblem } from "../problems.js";
import { isSyncMode } from "../run-job.js";
import type { Service } from "../service.js";

const DAY_MS = 24 * 3600 * 1000;

export function listModels({ models }: Service, { url: { searchParams: query } }: RouteRequest): Reply {
  const ids = query.getAll("endpoint_id");
  const found = [...models.values()]
    .filter(({ model }) => ids.length === 0 || ids.includes(model.name))
    .filter(({ model }) => hasWords(query.get("q") ?? "", model.name, model.description, model.category))
    .map(({ model, updatedAt }) => ({
      endpoint_id: model.name,
      metadata: {
        description: model.description,
        category: model.category,
        status: "active",
        updated_at: timestamp(updatedAt),
      },
      openapi: query.getAll("expand").includes("openapi-3.0") ? documentOf(model) : undefined,
    }));
  return pageReply("models", found, query);
}

export function listPrices({ models }: Service, { url }: RouteRequest): Reply {
  const ids = url.searchParams.getAll("endpoint_id");
  if (ids.length === 0 || ids.length > 50) return invalid("endpoint_id takes 1 to 50 ids.");
  const prices = ids.flatMap((id) => {
    const price = models.get(id)?.model.price;
    return price
      ? [
          {
            endpoint_id: id,
            unit_price: price.unitPrice,
            unit: price.unit,
            currency: price.currency ?? "USD",
          },
        ]
      : [];
  });
  return jsonReply(200, { prices, next_cursor: null, has_more: false });
}

/** Requests that have not ended come first, and then the others, latest end first. */
export function listRequests(service: Service, { url: { searchParams: query } }: RouteRequest): Reply {
  const { jobs, clock, history } = service;
  const [endpoints, ids] = [query.getAll("endpoint_id"), query.getAll("request_id")];
  const start = Date.parse(query.get("start") ?? timestamp(clock.now() - DAY_MS));
  const end = Date.parse(query.get("end") ?? timestamp(clock.now() + DAY_MS));
  if (endpoints.length === 0 || Number.isNaN(start + end))
    return invalid("endpoint_id is missing, or a time is not valid.");

  const isListed = ({ createdAt, startedAt, completedAt }: Job["record"]): boolean => {
    const since = { submission: createdAt, start: startedAt ?? completedAt, end: completedAt }[
      history.from ?? "submission"
    ];
    return (
      since !== undefined &&
      since + (history.delayMs ?? 0) <= clock.now() &&
      createdAt >= start &&
      createdAt < end
    );
  };
  const endOf = ({ record }: Job): number => record.completedAt ?? Number.MAX_SAFE_INTEGER;
  const withPayloads = history.payloads !== false && query.getAll("expand").includes("payloads");
  const items = [...jobs.values()]
    .filter(
      ({ record }) =>
        endpoints.includes(record.model) && (ids.length === 0 || ids.includes(record.id)) && isListed(record),
    )
    .sort((a, b) => endOf(b) - endOf(a))
    .map((job) => itemJson(job, withPayloads));
  return pageReply("items", items, query);
}

function itemJson(job: Job, withPayloads: boolean): object {
  const { id, model, input, output, statusCode, createdAt, startedAt = createdAt, completedAt } = job.record;
  return {
    request_id: id,
    endpoint_id: model,
    sent_at: timestamp(createdAt),
    started_at: timestamp(startedAt),
    ended_at: completedAt === undefined ? null : timestamp(completedAt),
    status_code: statusCode ?? null,
    duration: completedAt === undefined ? null : (completedAt - startedAt) / 1000,
    ...(withPayloads && { json_input: input, json_output: isSyncMode(job) ? null : (output ?? null) }),
  };
}

function pageReply(key: string, all: readonly object[], query: URLSearchParams): Reply {
  const [offset, limit] = [Number(query.get("cursor") ?? 0), Number(query.get("limit") ?? 50)];
  if (!(offset >= 0 && limit >= 1 && limit <= 100))
    return invalid("The cursor is not valid, or the limit is not 1 to 100.");
  const end = offset + limit;
  return jsonReply(200, {
    [key]: all.slice(offset, end),
    next_cursor: end < all.length ? String(end) : null,
    has_more: end < all.length,
  });
}

function invalid(message: string): Reply {
  return platformProblem(400, "validation_error", message);
}
