import type { CallRequest, JobHandle } from "@replicate-agent/core";
import { startOnce } from "../jobs/start-once.js";
import type { Api } from "./api.js";
import { parseReference } from "./reference.js";
import { type Prediction, read } from "./replies.js";

export type PredictionHandle = JobHandle & { readonly stream: string | null };

/** Creates a prediction, with one request and no `Prefer: wait`, so that its id is known as early as can be. */
export async function createPrediction(api: Api, { model, input }: CallRequest): Promise<PredictionHandle> {
  const { name, version, deployment } = parseReference(model);
  const path = version ? "/predictions" : `/${deployment ? "deployments" : "models"}/${name}/predictions`;
  const body = version ? { version: model, input } : { input };
  return handleOf(
    await startOnce(api.settings, (idleMs) =>
      api.send({ method: "POST", path, body, read: read.prediction, idleMs }),
    ),
  );
}

export function handleOf({ id, urls }: Prediction): PredictionHandle {
  return { id, stream: urls?.stream ?? null };
}
