import {
  didYouMean,
  type ModelInfo,
  ProviderError,
  type RunProvider,
  type RunRequest,
} from "@replicate-agent/core";
import { findTariff, type Tariff } from "../token-prices/tariff.js";
import type { Adapter } from "./adapter.js";
import { baseUrlOf } from "./config.js";
import { callError } from "./errors.js";
import { hideKeysAtHand, loadKey } from "./keys.js";
import { type AiSdkOptions, adaptersOf } from "./options.js";

/** An input file is held in memory and sent inside the request. */
const MAX_FILE_BYTES = 200_000_000;

/**
 * Calls model objects of the Vercel AI SDK. They are called directly, since the helpers of the `ai` package retry by
 * themselves. There are no jobs, so a call that a crash cuts short is made again.
 */
export function aiSdk(options: AiSdkOptions): RunProvider {
  const adapters = adaptersOf(options);
  const { name = "ai-sdk" } = options;
  for (const { model } of adapters.values()) hideKeysAtHand(model);

  const adapterOf = (model: string): Adapter => {
    const adapter = adapters.get(model);
    if (adapter) return adapter;
    const names = [...adapters.keys()];
    const hint = didYouMean(model, names) || ` Its models are ${names.join(", ")}.`;
    throw new ProviderError(`Provider "${name}" has no model "${model}".${hint}`, { code: "unknown_model" });
  };
  const labelOf = (model: string): string => `Model "${model}" of provider "${name}"`;

  return {
    name,
    maxFileBytes: MAX_FILE_BYTES,
    aliasOf(model) {
      const adapter = adapters.get(model);
      return adapter && identityOf(adapter);
    },
    describe: async (model) => describe(adapterOf(model), model, labelOf(model)),
    run: async (request) => run(adapterOf(request.model), request, labelOf(request.model)),
    async doctor() {
      const unseen: string[] = [];
      for (const [model, adapter] of adapters) {
        if (!(await loadKey(adapter.model, labelOf(model)))) unseen.push(model);
      }
      const found =
        unseen.length === 0 ? "every model has a key" : `no key could be seen for ${unseen.join(", ")}`;
      return `${found}; keys, connections and model ids were not tested, because the AI SDK has no free call`;
    },
  };
}

function identityOf({ model }: Adapter): string {
  return `${model.modelId} of ${model.provider}`;
}

async function describe(adapter: Adapter, name: string, label: string): Promise<ModelInfo> {
  const { model } = adapter;
  await loadKey(model, label);
  const tariff = await tariffOf(adapter);
  const baseUrl = baseUrlOf(model);
  const description = identityOf(adapter);
  return {
    model: name,
    description,
    // The user can give the same name to another model, whose answers must not come from this one's cache.
    version: baseUrl ? `${description} at ${baseUrl}` : description,
    page: tariff?.page,
    ...(await adapter.describe(tariff)),
  };
}

async function run(adapter: Adapter, request: RunRequest, label: string): Promise<unknown> {
  // The key is read for each call, because it can change while the process runs.
  await loadKey(adapter.model, label);
  const tariff = await tariffOf(adapter);
  try {
    return await adapter.run(request, tariff);
  } catch (error) {
    request.signal.throwIfAborted();
    throw callError(error, label);
  }
}

/** A model whose base URL cannot be seen has no tariff, because its `provider` does not say which server it calls. */
async function tariffOf({ model, countsTokens }: Adapter): Promise<Tariff | undefined> {
  return countsTokens ? findTariff(baseUrlOf(model), model.modelId) : undefined;
}
