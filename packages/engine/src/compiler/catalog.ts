import {
  type AgentMetadata,
  DefinitionError,
  didYouMean,
  hasJobs,
  type ModelInfo,
  type Provider,
  registeredProviders,
} from "@replicate-agent/core";

export interface Model {
  readonly provider: Provider;
  readonly info: ModelInfo;
}

/** A long-lived runtime notices a model's new version after this long. */
const FRESH_MS = 5 * 60_000;

/** Finds an agent's provider, and what that provider knows of its model. */
export class Catalog {
  private readonly described = new Map<
    string,
    { readonly until: number; readonly info: Promise<ModelInfo> }
  >();

  /** @param providers They take precedence over the registered providers. */
  constructor(private readonly providers: readonly Provider[]) {}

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
    if (!provider.describe) return { provider, info: { model: reference } };
    const key = `${provider.name} ${reference}`;
    let entry = this.described.get(key);
    if (!entry || entry.until < Date.now()) {
      entry = { until: Date.now() + FRESH_MS, info: provider.describe(reference) };
      this.described.set(key, entry);
      entry.info.catch(() => this.described.delete(key));
    }
    return { provider, info: await entry.info };
  }

  all(): Provider[] {
    return [...this.providers, ...registeredProviders()];
  }
}
