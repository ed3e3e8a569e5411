import { jsonReply, type Reply } from "../../server/reply.js";
import type { RouteRequest } from "../../server/route-request.js";
import { problem, typicalProblem } from "../problems.js";
import type { Service } from "../service.js";
import { predictionJson } from "./prediction-json.js";

const PAGE_SIZE = 100;

export function getPrediction({ predictions, origin, showInput }: Service, { target }: RouteRequest): Reply {
  const prediction = predictions.get(target);
  return prediction
    ? jsonReply(200, predictionJson(origin, prediction, showInput?.(prediction.record.input, "get")))
    : typicalProblem(404);
}

export function cancelPrediction(service: Service, request: RouteRequest): Reply {
  service.predictions.get(request.target)?.finish({ status: "canceled" });
  return getPrediction(service, request);
}

/** The cursor is a position counted from the oldest prediction, so new ones never shift a later page. */
export function listPredictions(service: Service, { url }: RouteRequest): Reply {
  const { predictions, clock, listDelayMs, origin, showInput } = service;
  const read = (name: string, parse: (text: string) => number, absent: number): number => {
    const text = url.searchParams.get(name);
    return text === null ? absent : parse(text);
  };
  const after = read("created_after", Date.parse, -Infinity);
  const before = read("created_before", Date.parse, Infinity);
  const cursor = read("cursor", Number, Infinity);
  if ([after, before, cursor].some(Number.isNaN)) return problem(400, "A time or the cursor is not valid.");

  const oldest = predictions.countBefore(after);
  const newest = predictions.countBefore(Math.min(before, clock.now() - listDelayMs + 1));
  const end = Math.max(oldest, Math.min(cursor, newest));
  const start = Math.max(oldest, end - PAGE_SIZE);
  const pageEndingAt = (position: number): string => {
    const page = new URL(url);
    page.searchParams.set("cursor", String(position));
    return page.href;
  };
  return jsonReply(200, {
    next: start > oldest ? pageEndingAt(start) : null,
    previous: end < newest ? pageEndingAt(end + PAGE_SIZE) : null,
    results: predictions
      .slice(start, end)
      .reverse()
      .map((prediction) => predictionJson(origin, prediction, showInput?.(prediction.record.input, "list"))),
  });
}
