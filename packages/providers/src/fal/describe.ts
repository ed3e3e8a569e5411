import {
  type JsonSchema,
  type ModelInfo,
  type ModelListing,
  type OutputType,
  ProviderError,
} from "@replicate-agent/core";
import { isStatus } from "../jobs/http-error.js";
import { lookUpTimeoutMs } from "../jobs/settings.js";
import type { Api } from "./api.js";
import { assertEndpoint } from "./endpoint.js";
import { holdsFiles } from "./file-schemas.js";
import { priceOf, quoteOf } from "./prices.js";
import { read } from "./replies.js";
import { schemasOf } from "./schemas.js";

const MAX_SEARCH_RESULTS = 100;
const MEDIA = ["video", "image", "audio"] as const;

export interface Description extends ModelInfo {
  /** Inputs that are sent unless the user sets them. */
  readonly presets: Readonly<Record<string, unknown>>;
}

export async function describeEndpoint(api: Api, model: string): Promise<Description> {
  assertEndpoint(model);
  api.assertKey();
  const query = new URLSearchParams({ endpoint_id: model, expand: "openapi-3.0" });
  const [reply, { price, quoteError }] = await Promise.all([
    api
      .sendWithRetry(
        { service: "platform", path: `/v1/models?${query}`, read: read.models },
        { action: `look up ${model}`, timeoutMs: lookUpTimeoutMs(api.settings) },
      )
      .catch((error) => (isStatus(error, 404) ? undefined : Promise.reject(error))),
    priceOf(api, model),
  ]);
  const found = reply?.models.find(({ endpoint_id }) => endpoint_id === model);
  if (!found) throw new ProviderError(`fal has no model "${model}".`, { code: "unknown_model" });

  const { inputSchema, outputSchema } = schemasOf(found.openapi);
  const info = {
    model,
    version: found.metadata?.updated_at ?? undefined,
    description: found.metadata?.description ?? undefined,
    page: `https://fal.ai/models/${model}`,
    outputType: outputTypeOf(found.metadata?.category ?? "", outputSchema),
    outputSchema,
    ...withoutSyncMode(inputSchema),
  };
  return {
    ...info,
    billedByOutput: price && !/compute/i.test(price.unit),
    quote: price && quoteOf(price, info),
    quoteError,
  };
}

export async function searchEndpoints(api: Api, words: string, limit: number): Promise<ModelListing[]> {
  // The list is public, but a model's price is not.
  api.assertKey();
  const query = new URLSearchParams({
    q: words,
    status: "active",
    limit: String(Math.min(limit, MAX_SEARCH_RESULTS)),
  });
  const { models } = await api.sendWithRetry(
    { service: "platform", path: `/v1/models?${query}`, read: read.models },
    { action: "search fal's models", timeoutMs: lookUpTimeoutMs(api.settings) },
  );
  return models.map(({ endpoint_id, metadata }) => ({
    model: endpoint_id,
    description: metadata?.description ?? undefined,
  }));
}

/**
 * With `sync_mode`, fal keeps a result for only minutes and leaves it out of the history, so a crash could lose it. A few
 * endpoints default to it. Others use the name for something that is not a flag.
 */
function withoutSyncMode(schema: JsonSchema | undefined): Pick<Description, "inputSchema" | "presets"> {
  const syncMode = schema?.properties?.sync_mode;
  if (syncMode?.default !== true) return { inputSchema: schema, presets: {} };
  const properties = { ...schema?.properties, sync_mode: { ...syncMode, default: false } };
  return { inputSchema: { ...schema, properties }, presets: { sync_mode: false } };
}

/** A category such as `text-to-speech` ends in what the model makes. Without one, the output's fields may tell. */
function outputTypeOf(category: string, schema: JsonSchema | undefined): OutputType | undefined {
  const made = category.split("-to-")[1]?.replace("speech", "audio");
  if (made !== undefined) return MEDIA.find((type) => type === made);
  const fields = Object.entries(schema?.properties ?? {});
  return MEDIA.find((type) => fields.some(([name, field]) => name.startsWith(type) && holdsFiles(field)));
}
