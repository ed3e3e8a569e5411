import type { ErrorInfo, JsonSchema, OutputType, Price, Quote } from "@replicate-agent/core";
import { compact, didYouMean, errorInfo, InputError, modelName, parseModel } from "@replicate-agent/core";
import { listOf } from "@replicate-agent/core/internal";
import type { Catalog } from "../compiler/catalog.js";
import { sourceOf } from "../compiler/pricing.js";
import { bareAgent } from "../compiler/target.js";
import { hasCode, isExpected } from "../values/errors.js";
import { formatUsd } from "../values/money.js";
import type { ListedPrice } from "../workflow/prices.js";

const DEFAULT_LIMIT = 5;

const UNITS: Record<keyof Price, string> = {
  perOutput: "per output",
  perSecond: "per second of running",
  perOutputSecond: "per second of output",
  perMillionInputTokens: "per million input tokens",
  perMillionOutputTokens: "per million output tokens",
};

/** What a person needs in order to choose a model and to use it. */
export interface ModelDetail {
  /** As a step names it. */
  readonly name: string;
  readonly provider: string;
  readonly description?: string;
  readonly page?: string;
  readonly inputSchema?: JsonSchema;
  readonly outputSchema?: JsonSchema;
  readonly outputType?: OutputType;
  /** It is absent if the model is unpriced. */
  readonly price?: {
    readonly source: "user" | Quote["source"];
    readonly summary: string;
    readonly asOf?: string;
  };
  /** A step in YAML that calls it. */
  readonly step: string;
}

export interface ModelSearchOptions {
  /** Default: every provider that can search. */
  readonly provider?: string | undefined;
  /** The most models from each provider. Default 5. */
  readonly limit?: number | undefined;
}

export interface ModelSearch {
  readonly models: readonly ModelDetail[];
  /** The providers that could not be searched, as when their key is missing. */
  readonly failures: readonly { readonly provider: string; readonly error: ErrorInfo }[];
}

export async function showModel(catalog: Catalog, name: string): Promise<ModelDetail> {
  assertOnline(catalog);
  const reference = parseModel(name);
  const { info, listed } = await catalog.model(bareAgent(name, reference), reference.model);
  const { description, page, inputSchema, outputSchema, outputType, quote } = info;
  const quoted = quote && compact({ source: sourceOf(quote), summary: quote.summary, asOf: quote.asOf });
  const own = listed && ({ source: "user", summary: summaryOf(listed) } as const);
  const price = listed?.price ? own : (quoted ?? own);
  const bare = listing(reference.provider, reference.model, inputSchema);
  return compact({ ...bare, description, page, inputSchema, outputSchema, outputType, price });
}

/** One provider's failure does not hide the others' models, but if all fail, the first failure is thrown. */
export async function searchModels(
  catalog: Catalog,
  words: string,
  { provider: only, limit = DEFAULT_LIMIT }: ModelSearchOptions,
): Promise<ModelSearch> {
  assertOnline(catalog);
  if (words.trim() === "") throw new InputError("A search needs some words.", { code: "invalid_option" });
  const able = [...new Set(catalog.all().map(({ name }) => name))].filter(
    (name) => catalog.provider(name).search,
  );
  const names = able.filter((name) => name === (only ?? name));
  if (names.length === 0) {
    const hint = didYouMean(only ?? "", able) || ` Those that can be are: ${listOf(able) || "none"}.`;
    throw new InputError(
      `${only === undefined ? "No provider can" : `The provider "${only}" cannot`} be searched.${hint}`,
      { code: "unknown_provider" },
    );
  }

  const searchOne = async (provider: string): Promise<ModelDetail[]> => {
    const found = (await catalog.provider(provider).search?.(words.trim(), { limit })) ?? [];
    // A model that cannot be described is still listed, with what the search itself knows of it.
    const details = found
      .slice(0, limit)
      .map(({ model, description }) =>
        showModel(catalog, modelName(provider, model)).catch((error) =>
          isExpected(error) && !hasCode(error, "unauthenticated")
            ? compact({ ...listing(provider, model, undefined), description })
            : Promise.reject(error),
        ),
      );
    return Promise.all(details);
  };
  const results = await Promise.allSettled(names.map(searchOne));
  const errors = results.flatMap((result, index) =>
    result.status === "rejected" ? [{ provider: names[index] as string, cause: result.reason }] : [],
  );
  if (errors.length === names.length) throw errors[0]?.cause;
  return {
    models: results.flatMap((result) => (result.status === "fulfilled" ? result.value : [])),
    failures: errors.map(({ provider, cause }) => ({ provider, error: errorInfo(cause) })),
  };
}

function listing(
  provider: string,
  model: string,
  schema: JsonSchema | undefined,
): Pick<ModelDetail, "name" | "provider" | "step"> {
  const name = modelName(provider, model);
  const required = schema?.required?.length
    ? schema.required
    : Object.keys(schema?.properties ?? {}).filter((key) => key === "prompt");
  const inputs = required.map((key) =>
    /^[A-Za-z_]\w*$/.test(key) ? `    ${key}: "\${{ input.${key} }}"` : `    ${JSON.stringify(key)}: ""`,
  );
  return {
    name,
    provider,
    step: [`- agent: ${JSON.stringify(name)}`, ...(inputs.length > 0 ? ["  with:", ...inputs] : [])].join(
      "\n",
    ),
  };
}

function summaryOf({ price, estimatedCost }: ListedPrice): string {
  const parts = Object.entries(price ?? {}).map(
    ([key, usd]) => `${formatUsd(usd)} ${UNITS[key as keyof Price]}`,
  );
  return parts.join(" + ") || `about ${formatUsd(estimatedCost ?? 0)} a call`;
}

function assertOnline({ offline }: Catalog): void {
  if (offline) throw new InputError("Models cannot be looked up offline.", { code: "offline" });
}
