import { timestamp } from "../../server/clock.js";
import { isIterator, outputsFiles } from "../model.js";
import type { Prediction } from "../prediction.js";

export function predictionUrl(origin: string, { record }: Prediction): string {
  return `${origin}/v1/predictions/${record.id}`;
}

/** The prediction as the API shows it. Fields that are `undefined` are left out of the JSON. */
export function predictionJson(
  origin: string,
  prediction: Prediction,
  input: object = prediction.record.input,
): object {
  const { record, request, dataRemoved } = prediction;
  const get = predictionUrl(origin, prediction);
  return {
    id: record.id,
    model: request.model.shownAs ?? record.model,
    version: request.hidesVersion ? "hidden" : record.version,
    deployment: record.deployment,
    source: "api",
    status: record.status,
    input: dataRemoved ? {} : input,
    output: dataRemoved ? null : record.output,
    error: record.error ?? null,
    logs: "",
    data_removed: dataRemoved,
    created_at: timestamp(record.createdAt),
    started_at: record.startedAt && timestamp(record.startedAt),
    completed_at: record.completedAt && timestamp(record.completedAt),
    metrics: metricsOf(prediction),
    urls: {
      get,
      cancel: `${get}/cancel`,
      web: `${origin}/p/${record.id}`,
      stream: streamUrl(origin, prediction),
    },
  };
}

function metricsOf({
  record: { createdAt, startedAt, completedAt },
  metrics,
}: Prediction): object | undefined {
  if (completedAt === undefined) return undefined;
  return {
    predict_time: (completedAt - (startedAt ?? completedAt)) / 1000,
    total_time: (completedAt - createdAt) / 1000,
    ...metrics,
  };
}

/** Clients tell a stream of files by a path that starts with `/v1/files/`. */
function streamUrl(origin: string, { record, request: { model } }: Prediction): string | undefined {
  if (!(model.streams ?? isIterator(model))) return undefined;
  return `${origin}/v1/${outputsFiles(model) ? "files/stream-" : "streams/"}${record.id}`;
}
