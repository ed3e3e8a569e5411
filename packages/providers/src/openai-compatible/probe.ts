import { didYouMean, ProviderError } from "@replicate-agent/core";
import type { OpenAI } from "openai";
import { z } from "zod";
import { problemOf, providerError } from "./problem.js";
import type { Settings } from "./settings.js";

/** The timeout is short because the user is waiting for the check, and giving up loses no paid work. */
const PROBE_TIMEOUT_MS = 10_000;

const modelList = z.object({ data: z.array(z.object({ id: z.string(), owned_by: z.unknown().optional() })) });
type Listed = z.infer<typeof modelList>["data"];

/**
 * Throws if a call is sure to fail, and gives the names that the server lists. A name missing from the list proves
 * nothing by itself: llama.cpp ignores the name, and hosted services take aliases that they do not list.
 */
export async function probeModel(client: OpenAI, settings: Settings, model: string): Promise<string[]> {
  const listed = await listModels(client, settings);
  const names = listed.map(({ id }) => id);
  if (names.length === 0 || names.includes(model)) return names;
  const listIsComplete = listed.every(({ owned_by }) => owned_by === "vllm");
  if (!listIsComplete && !(await reportsModelMissing(client, model))) return names;
  const hint = didYouMean(model, names) || ` Its models include ${names.slice(0, 10).join(", ")}.`;
  throw new ProviderError(`Provider "${settings.name}" has no model "${model}".${hint}`, {
    code: "unknown_model",
  });
}

/** Says what can be learnt of the server at no cost. Some servers list their models to anyone, so a list proves no key. */
export async function probeServer(client: OpenAI, settings: Settings): Promise<string> {
  const { length } = await fetchModels(client, settings).catch((error) => {
    // A server need not have this route.
    if (error.code === "not_found") return [];
    throw error;
  });
  const models = length === 0 ? "no models" : length === 1 ? "1 model" : `${length} models`;
  const key = settings.key === undefined ? "no key was sent" : "the key was not refused";
  return `${settings.baseUrl} answered and lists ${models}; ${key}`;
}

/** Empty if the server is there but gives no list. */
async function listModels(client: OpenAI, settings: Settings): Promise<Listed> {
  return fetchModels(client, settings).catch((error) => {
    if (["unreachable", "unauthenticated", "redirected"].includes(error.code)) throw error;
    return [];
  });
}

async function fetchModels(client: OpenAI, settings: Settings): Promise<Listed> {
  const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
  try {
    return modelList.safeParse(await client.get("/models", { signal })).data?.data ?? [];
  } catch (thrown) {
    const cause = signal.aborted ? new Error(`nothing arrived for ${PROBE_TIMEOUT_MS / 1000} s`) : thrown;
    const error = providerError(cause, settings);
    if (error.code === "no_answer")
      throw new ProviderError(error.message, { code: "unreachable", retryable: true });
    throw error;
  }
}

/** A server that lacks this route also answers 404, so only an error that is about the model counts. */
async function reportsModelMissing(client: OpenAI, model: string): Promise<boolean> {
  const signal = AbortSignal.timeout(PROBE_TIMEOUT_MS);
  const problem = await client.models.retrieve(model, { signal }).then(() => undefined, problemOf);
  if (problem?.status !== 404) return false;
  return problem.kinds.includes("model_not_found") || problem.detail.startsWith(`model '${model}' not found`);
}
