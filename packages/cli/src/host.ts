import type { Writable } from "node:stream";
import type {
  Json,
  McpServer,
  McpServerSettings,
  Provider,
  ProviderFactory,
  RunStore,
  Runtime,
} from "@replicate-agent/engine";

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
  mcp(): Promise<Mcp>;
  /** What users' modules may import without installing it, by package name. */
  modules(): Promise<Record<string, unknown>>;
}

/** The part of `@replicate-agent/mcp` that commands use. */
export interface Mcp {
  mcpServer(settings: McpServerSettings): McpServer;
  serveMcp(
    options: McpAddress & {
      runtime: Runtime;
      allowDirs: readonly string[];
      wait?: number;
      timeout?: number;
      cache?: boolean;
      context: Record<string, Json>;
      onNotice(message: string): void;
      commandFor(verb: string, id: string): string;
    },
  ): Promise<{ readonly url?: string; readonly done: Promise<void>; stop(): Promise<void> }>;
}

export type McpAddress =
  | { readonly transport: "stdio"; readonly stdout: Writable }
  | { readonly transport: "http"; readonly host?: string; readonly port?: number; readonly token?: string };
