import type { Provider, ProviderFactory, RunStore } from "@replicate-agent/engine";

/** What the application gives the CLI. Each function is called only by a command that needs it. */
export interface Host {
  readonly version: string;
  replicate(): Promise<Provider & { account(): Promise<{ readonly username: string }> }>;
  offline(): Promise<Provider>;
  /** What makes the providers that YAML declares, by their `type`. */
  readonly providerTypes: Readonly<Record<string, ProviderFactory>>;
  /** Whether a folder holds a store. It writes nothing. */
  hasStore(dir: string): Promise<boolean>;
  /** Opens the store in a folder, making both if need be. */
  openStore(dir: string): Promise<RunStore>;
  /** What users' modules may import without installing it, by package name. */
  modules(): Promise<Record<string, unknown>>;
}
