import { timestamp } from "../../server/clock.js";
import { isObject } from "../../server/json.js";
import { type Reply, withHeaders } from "../../server/reply.js";
import type { RouteRequest } from "../../server/route-request.js";
import { Job } from "../job.js";
import { jsonReply, typicalProblem } from "../problems.js";
import { runJob } from "../run-job.js";
import type { Service } from "../service.js";

const MAX_BODY_BYTES = 64 * 2 ** 20;
const STREAM_INTERVAL_MS = 5;
const NOT_FOUND = { status: "NOT_FOUND" };

/** A bad input is accepted here, and refused in the result. */
export function submit(service: Service, { target, body, bytes, url }: RouteRequest): Reply {
  if (!service.hasCredit) return typicalProblem(403);
  const model = service.models.get(target)?.model;
  if (!model) return jsonReply(404, { detail: `Application "${target}" not found` });
  if (bytes.length > MAX_BODY_BYTES) return typicalProblem(413);
  if (!isObject(body)) return jsonReply(400, { detail: "The body must be a JSON object." });

  const index = service.jobRecords.filter((record) => record.model === target).length;
  const job = new Job(model, body, service.clock);
  service.jobs.set(job.record.id, job);
  service.jobRecords.push(job.record);
  void runJob(service, job, index);
  return jsonReply(200, statusJson(service, job, url));
}

export function status(service: Service, request: RouteRequest): Reply {
  return withJob(service, request, NOT_FOUND, (job) =>
    jsonReply(job.finished ? 200 : 202, statusJson(service, job, request.url)),
  );
}

export function streamStatus(service: Service, request: RouteRequest): Reply {
  return withJob(service, request, NOT_FOUND, (job) => ({
    status: 200,
    headers: { "content-type": "text/event-stream" },
    async *body(half) {
      for (;;) {
        const { finished, record } = job;
        const shown = record.status;
        yield `data: ${JSON.stringify(statusJson(service, job, request.url))}\n\n`;
        if (finished || half) return;
        while (record.status === shown) await service.clock.sleep(STREAM_INTERVAL_MS);
      }
    },
  }));
}

export function result(service: Service, request: RouteRequest): Reply {
  const notFound = { detail: "Request not found" };
  return withJob(
    service,
    request,
    notFound,
    ({ expired, headers, record: { id, statusCode, output, units } }) => {
      if (expired) return jsonReply(404, notFound);
      if (statusCode === undefined) return jsonReply(400, { detail: "Request is still in progress" });
      const billed = units === undefined ? undefined : { "x-fal-billable-units": String(units) };
      return withHeaders(jsonReply(statusCode, output), { "x-fal-request-id": id, ...billed, ...headers });
    },
  );
}

export function cancel(service: Service, request: RouteRequest): Reply {
  return withJob(service, request, NOT_FOUND, (job) => {
    if (job.finished) return jsonReply(400, { status: "ALREADY_COMPLETED" });
    const isQueued = job.record.status === "queued";
    if (isQueued || !job.model.ignoresCancel) job.cancel();
    return isQueued ? jsonReply(200, { status: "OK" }) : jsonReply(202, { status: "CANCELLATION_REQUESTED" });
  });
}

/** The target is `APP/requests/ID`. A path that keeps the endpoint's sub-path is refused. */
function withJob(
  { jobs }: Service,
  { target }: RouteRequest,
  notFound: object,
  answer: (job: Job) => Reply,
): Reply {
  const [app = "", id = ""] = target.split("/requests/");
  if (appOf(app) !== app) return typicalProblem(405);
  const job = jobs.get(id);
  return job && appOf(job.record.model) === app ? answer(job) : jsonReply(404, notFound);
}

function appOf(endpoint: string): string {
  return /^((workflows|comfy)\/)?[^/]+\/[^/]+/.exec(endpoint)?.[0] ?? endpoint;
}

function statusJson({ origin }: Service, { record, finished }: Job, url: URL): object {
  const { id, model, status, statusCode, output, createdAt, startedAt, completedAt } = record;
  const address = `${origin}/${appOf(model)}/requests/${id}`;
  const { error_type } = Object(output);
  return {
    status: finished ? "COMPLETED" : status === "queued" ? "IN_QUEUE" : "IN_PROGRESS",
    request_id: id,
    response_url: address,
    status_url: `${address}/status`,
    cancel_url: `${address}/cancel`,
    queue_position: status === "queued" ? 0 : undefined,
    logs:
      url.searchParams.get("logs") === "1"
        ? [{ message: "Accepted", timestamp: timestamp(createdAt) }]
        : null,
    metrics: startedAt && completedAt ? { inference_time: (completedAt - startedAt) / 1000 } : {},
    // fal does not promise an `error` for every failure, so only a failure with an `error_type` has one here.
    ...(status === "failed" && error_type && { error: `Invalid status code: ${statusCode}`, error_type }),
  };
}
