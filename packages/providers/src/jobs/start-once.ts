import { ProviderError } from "@replicate-agent/core";
import { wasNeverSent } from "../http/errors.js";
import { HttpError } from "./http-error.js";
import { reasonOf } from "./retry.js";
import type { ConnectionSettings } from "./settings.js";

/** A start has a longer idle timeout than other requests, since abandoning it leaves doubt whether it was accepted. */
const IDLE_FACTOR = 4;

/** Sends the request that starts a job. Its error is a clear refusal, `not_sent` or else `unclear_start`. */
export async function startOnce<T>(
  { idleMs }: ConnectionSettings,
  send: (idleMs: number) => Promise<T>,
): Promise<T> {
  try {
    return await send(idleMs * IDLE_FACTOR);
  } catch (error) {
    if (wasNeverSent(error))
      throw new ProviderError(reasonOf(error), { code: "not_sent", retryable: true, cause: error });
    const refused = error instanceof HttpError && error.status >= 400 && error.code !== "unavailable";
    throw refused
      ? error
      : new ProviderError(reasonOf(error), { code: "unclear_start", retryable: true, cause: error });
  }
}
