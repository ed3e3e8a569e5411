import {
  type AgentMetadata,
  DefinitionError,
  didYouMean,
  hasJobs,
  type ModelInfo,
  type Provider,
  ProviderError,
  registeredProviders,
} from "@replicate-agent/core";
import { hasCode } from "../values/errors.js";
import type { ListedPrice, PriceTable } from "../workflow/prices.js";
import { listedPrice, namesPricedLike } from "../workflow/prices.js";

export interface Model {
  readonly provider: Provider;
  readonly info: ModelInfo;
  /** Its entry among the user's prices. */
  readonly listed?: ListedPrice | undefined;
  /** If it has none, the entries that name the same model with another provider. */
  readonly listedElsewhere?: readonly string[] | undefined;
}

/** A long-lived runtime notices a model's new version after this long. */
const FRESH_MS = 5 * 60_000;

/** Finds an agent's provider, and what that provider knows of its model. */
export class Catalog {
  private readonly described = new Map<
    string,
    { readonly until: number; readonly info: Promise<ModelInfo> }
  >();

  /** These providers and prices take precedence over the registered ones. */
  constructor(
    private readonly providers: readonly Provider[],
    private readonly prices: PriceTable,
  ) {}

  get offline(): boolean {
    return this.all().some((provider) => provider.offline);
  }

  provider(name: string): Provider {
    const all = this.all();
    const provider = all.find(({ offline }) => offline) ?? all.find((candidate) => candidate.name === name);
    if (provider) return provider;
    const names = all.map((candidate) => candidate.name);
    const hint =
      didYouMean(name, names) || " Pass it to createRuntime({ providers }), or to registerProvider().";
    throw new DefinitionError(`There is no provider named "${name}".${hint}`, { code: "unknown_provider" });
  }

  /** For how many seconds a provider keeps a job's output, if it says. */
  retention(name: string): number | undefined {
    const provider = this.all().find((candidate) => candidate.name === name);
    return provider && hasJobs(provider) ? provider.retention : undefined;
  }

  /** Gives the model that an agent's model stands for, if its provider lets the user name models. */
  aliasOf({ provider, model }: AgentMetadata): string | undefined {
    const named = this.all().find(({ name }) => name === provider);
    return model === undefined ? undefined : named?.aliasOf?.(model);
  }

  /** @param reference The model as an earlier part of the run pinned it, or else as the agent names it. */
  async model(agent: AgentMetadata, reference: string): Promise<Model> {
    const provider = this.provider(agent.provider);
    const listed = listedPrice(this.prices, agent.provider, agent.model ?? reference);
    const listedElsewhere = listed ? undefined : namesPricedLike(this.prices, agent.model ?? reference);
    if (!provider.describe) return { provider, info: { model: reference }, listed, listedElsewhere };
    const key = `${provider.name} ${reference}`;
    let entry = this.described.get(key);
    if (!entry || entry.until < Date.now()) {
      entry = { until: Date.now() + FRESH_MS, info: provider.describe(reference) };
      this.described.set(key, entry);
      const forget = (): boolean => this.described.delete(key);
      entry.info.then(({ quoteError }) => quoteError !== undefined && forget(), forget);
    }
    const info = await entry.info.catch((error) => Promise.reject(this.withHint(error, provider, reference)));
    return { provider, info, listed, listedElsewhere };
  }

  /** An unknown model whose owner is named like another provider is probably that provider's. */
  private withHint(error: unknown, asked: Provider, model: string): unknown {
    const meant = this.all().find(({ name }) => name !== asked.name && model.startsWith(`${name}-`));
    return meant && hasCode(error, "unknown_model")
      ? new ProviderError(`${error.message} Did you mean "${meant.name}:${model}"?`, { code: error.code })
      : error;
  }

  all(): Provider[] {
    return [...this.providers, ...registeredProviders()];
  }
}
