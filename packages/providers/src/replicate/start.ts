import { type CallRequest, type JobHandle, ProviderError } from "@replicate-agent/core";
import { wasNeverSent } from "../http/errors.js";
import type { Api } from "./api.js";
import { HttpError } from "./problem.js";
import { parseReference } from "./reference.js";
import { type Prediction, read } from "./replies.js";
import { reasonOf } from "./retry.js";

export type PredictionHandle = JobHandle & { readonly stream: string | null };

/** A create has a longer idle timeout than other requests, since abandoning it leaves doubt whether it was accepted. */
const IDLE_FACTOR = 4;

/** Creates a prediction, with one request and no `Prefer: wait`, so that its id is known as early as can be. */
export async function createPrediction(api: Api, { model, input }: CallRequest): Promise<PredictionHandle> {
  const { name, version, deployment } = parseReference(model);
  const path = version ? "/predictions" : `/${deployment ? "deployments" : "models"}/${name}/predictions`;
  const body = version ? { version: model, input } : { input };
  const idleMs = api.settings.idleMs * IDLE_FACTOR;
  try {
    return handleOf(await api.send({ method: "POST", path, body, read: read.prediction, idleMs }));
  } catch (error) {
    if (wasNeverSent(error))
      throw new ProviderError(reasonOf(error), { code: "not_sent", retryable: true, cause: error });
    const refused = error instanceof HttpError && error.status >= 400 && error.code !== "unavailable";
    throw refused
      ? error
      : new ProviderError(reasonOf(error), { code: "unclear_start", retryable: true, cause: error });
  }
}

export function handleOf({ id, urls }: Prediction): PredictionHandle {
  return { id, stream: urls?.stream ?? null };
}
