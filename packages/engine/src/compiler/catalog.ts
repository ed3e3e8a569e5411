import {
  type AgentMetadata,
  DefinitionError,
  didYouMean,
  hasJobs,
  type ModelInfo,
  type Provider,
  registeredProviders,
} from "@replicate-agent/core";
import type { ListedPrice, PriceTable } from "../workflow/prices.js";
import { listedPrice } from "../workflow/prices.js";

export interface Model {
  readonly provider: Provider;
  readonly info: ModelInfo;
  /** Its entry among the user's prices. */
  readonly listed?: ListedPrice | undefined;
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

  /** @param reference The model as an earlier part of the run pinned it, or else as the agent names it. */
  async model(agent: AgentMetadata, reference: string): Promise<Model> {
    const provider = this.provider(agent.provider);
    const listed = listedPrice(this.prices, agent.provider, agent.model ?? reference);
    if (!provider.describe) return { provider, info: { model: reference }, listed };
    const key = `${provider.name} ${reference}`;
    let entry = this.described.get(key);
    if (!entry || entry.until < Date.now()) {
      entry = { until: Date.now() + FRESH_MS, info: provider.describe(reference) };
      this.described.set(key, entry);
      entry.info.catch(() => this.described.delete(key));
    }
    return { provider, info: await entry.info, listed };
  }

  all(): Provider[] {
    return [...this.providers, ...registeredProviders()];
  }
}
