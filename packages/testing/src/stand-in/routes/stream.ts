import { bytesReply, type Reply } from "../../server/reply.js";
import type { RouteRequest } from "../../server/route-request.js";
import type { Prediction, PredictionRecord } from "../prediction.js";
import { typicalProblem } from "../problems.js";
import type { Service } from "../service.js";

const EVENT_STREAM = "text/event-stream";

export function stream({ predictions }: Service, { target, headers }: RouteRequest): Reply {
  const prediction = predictions.get(target);
  if (!prediction) return typicalProblem(404);
  if (prediction.dataRemoved) return bytesReply(200, EVENT_STREAM, ":408: 408 Request Timeout\n\n");

  const lastSeen = /:(\d+)$/.exec(String(headers["last-event-id"]));
  const first = lastSeen ? Number(lastSeen[1]) + 1 : 0;
  return {
    status: 200,
    headers: { "content-type": EVENT_STREAM, "cache-control": "no-store" },
    body: (half) => events(prediction, first, half),
  };
}

async function* events(prediction: Prediction, first: number, half: boolean): AsyncGenerator<string> {
  const { record, chunks } = prediction;
  yield ": hi\n\n";
  const end = half ? Math.ceil((first + prediction.expectedChunks) / 2) : Infinity;
  for (let position = first; position < end; position++) {
    while (position >= chunks.length && !prediction.finished) await prediction.changed();
    const chunk = chunks[position];
    if (chunk === undefined) break;
    yield `id: ${Math.floor(record.createdAt / 1000)}:${position}\n${event("output", chunk)}`;
  }
  if (!half) yield ending(record);
}

function ending({ status, error }: PredictionRecord): string {
  if (status === "succeeded") return event("done", "{}");
  if (status !== "failed") return event("done", '{"reason":"canceled"}');
  return event("error", JSON.stringify({ detail: error })) + event("done", '{"reason":"error"}');
}

function event(name: string, data: string): string {
  const lines = data.split(/\r\n|\r|\n/).map((line) => `data: ${line}\n`);
  return `event: ${name}\n${lines.join("")}\n`;
}
