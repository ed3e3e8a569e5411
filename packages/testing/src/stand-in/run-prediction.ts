import { stringsIn } from "../server/json.js";
import { hostOutput, isDeadFileUrl } from "./hosted-files.js";
import { isIterator, type ModelContext } from "./model.js";
import type { Prediction } from "./prediction.js";
import { hostPresigned } from "./presigned-files.js";
import type { Service } from "./service.js";

/** Takes a new prediction to its ending. Never rejects: an error fails the prediction. */
export async function runPrediction(service: Service, prediction: Prediction, index: number): Promise<void> {
  const { clock } = service;
  const { model, input } = prediction.request;
  const durationMs = model.durationMs ?? service.durationMs;

  // The reply to the create is written first, so it always says `starting`.
  await clock.sleep(Math.max(1, model.startMs ?? 0));
  if (prediction.finished) return;
  prediction.start();
  const earliestEnd = clock.now() + durationMs;

  try {
    const deadUrl = stringsIn(input).find((text) => isDeadFileUrl(service, text));
    if (deadUrl) throw new Error(`Could not download ${deadUrl}: 404 Not Found`);

    const output = (await model.run(structuredClone(input), contextOf(service, prediction, index))) ?? null;
    const chunks = chunksOf(output);
    prediction.expectedChunks = chunks.length;

    const gradual = isIterator(model) && isStringList(output);
    const firstAt = clock.now();
    if (!gradual) await clock.sleep(earliestEnd - firstAt);
    for (const [position, chunk] of chunks.entries()) {
      if (prediction.finished) return;
      prediction.emit(chunk);
      if (gradual) await clock.sleep(firstAt + (durationMs * (position + 1)) / chunks.length - clock.now());
    }
    prediction.finish({ status: "succeeded", output });
  } catch (error) {
    prediction.finish({ status: "failed", error: error instanceof Error ? error.message : String(error) });
  }
}

function contextOf(service: Service, prediction: Prediction, index: number): ModelContext {
  return {
    id: prediction.record.id,
    index,
    signal: prediction.signal,
    file: (name, content) => hostOutput(service.origin, prediction, name, content),
    presignedFile: (content) => hostPresigned(service, prediction, content),
    metrics: (values) => {
      if (!prediction.finished) Object.assign(prediction.metrics, values);
    },
    abort: () => prediction.finish({ status: "aborted" }),
  };
}

function chunksOf(output: unknown): string[] {
  if (output === null) return [];
  if (isStringList(output)) return output;
  return [typeof output === "string" ? output : JSON.stringify(output)];
}

function isStringList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}
