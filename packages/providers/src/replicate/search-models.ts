import type { ModelListing } from "@replicate-agent/core";
import { lookUpTimeoutMs } from "../jobs/settings.js";
import type { Api } from "./api.js";
import { read } from "./replies.js";

/** Replicate refuses a larger limit, and its search has no further pages. */
const MAX_RESULTS = 50;

export async function searchModels(api: Api, words: string, limit: number): Promise<ModelListing[]> {
  const query = new URLSearchParams({ query: words, limit: String(Math.min(limit, MAX_RESULTS)) });
  const { models } = await api.sendWithRetry(
    { path: `/search?${query}`, read: read.search },
    { action: "search Replicate's models", timeoutMs: lookUpTimeoutMs(api.settings) },
  );
  return models.map(({ model: { owner, name, description } }) => ({
    model: `${owner}/${name}`,
    description: description ?? undefined,
  }));
}
