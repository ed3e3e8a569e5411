import type { Writable } from "node:stream";
import type {
  BatchResult,
  Json,
  McpServer,
  McpServerSettings,
  Provider,
  ProviderFactory,
  RunStore,
  Runtime,
  RuntimeOptions,
  ToolMetadata,
  ToolRegistry,
} from "@replicate-agent/engine";

/**
 * What an application provides for loading definitions and calling models. Each function is called only when needed.
 */
export interface DefinitionsHost {
  readonly version: string;
  replicate(): Promise<Provider>;
  /** The providers besides Replicate that need no declaration. None may ask for its key before it is used. */
  otherProviders?(): Promise<readonly Provider[]>;
  offline(): Promise<Provider>;
  /** The factories for the providers that YAML declares, by their `type`. */
  readonly providerTypes: Readonly<Record<string, ProviderFactory>>;
  /** Registers the tools that every project has, and gives them. */
  registerTools?(): Promise<readonly ToolMetadata[]>;
  mcp(): Promise<Mcp>;
  /** What users' modules may import without installing it, by package name. */
  modules(): Promise<Record<string, unknown>>;
  /** The `zod` for a module whose project has none of its own. */
  zod(): Promise<unknown>;
}

/** What the application gives the CLI. */
export interface Host extends DefinitionsHost {
  /** Whether a folder holds a store. It writes nothing. */
  hasStore(dir: string): Promise<boolean>;
  /** Opens the store in a folder, making both if need be. */
  openStore(dir: string): Promise<RunStore>;
  /** Without it, there is no `studio` and no `runs report`, and a batch writes no report. */
  readonly studio?: Studio;
  /** `@replicate-agent/temporal`, if it is installed. */
  temporal(): Promise<Temporal | undefined>;
}

export interface Studio {
  /** The folder of the built pages, from `@replicate-agent/studio`. */
  readonly pages: string;
  server(): Promise<Server>;
  reports(): Promise<Reports>;
}

export interface Temporal {
  connectTemporal(options: {
    address: string;
    files?: string | undefined;
  }): Promise<Required<Pick<RuntimeOptions, "store" | "cluster">>>;
}

/** What the application gives the worker's command. */
export interface WorkerHost extends DefinitionsHost {
  startWorker(
    options: Pick<RuntimeOptions, "providers" | "skillsDirs" | "concurrency"> & {
      address?: string | undefined;
      files: string;
      offline: Provider;
      drain?: number | undefined;
    },
  ): Promise<{ readonly taskQueue: string; readonly done: Promise<void>; stop(): Promise<void> }>;
}

/** The part of `@replicate-agent/server` that commands use. */
export interface Server {
  serveApi(options: {
    runtime: Runtime;
    pages: string;
    host?: string;
    port?: number;
    hosts?: readonly string[];
    timeout?: number;
    cache?: boolean;
    context: Json;
    definitionsError(): unknown;
    onNotice(message: string): void;
    onError(error: unknown, run?: string): void;
  }): Promise<{ readonly url: string; readonly token: string; oneTimeUrl(): string; stop(): Promise<void> }>;
}

/** `@replicate-agent/server/reports`. A report is given in pieces. */
export interface Reports {
  runReport(pages: string, store: RunStore, id: string, dir: string): Promise<Iterable<string>>;
  /** Gives nothing if the report in the batch's folder is up to date. */
  batchReport(
    pages: string,
    store: RunStore,
    result: BatchResult,
    version: string,
  ): Promise<Iterable<string> | undefined>;
  isReport(path: string): Promise<boolean>;
}

/** The part of `@replicate-agent/mcp` that commands use. */
export interface Mcp {
  mcpServer(settings: McpServerSettings): McpServer;
  serveMcp(
    options: McpAddress & {
      runtime: Runtime;
      tools: ToolRegistry;
      allowDirs: readonly string[];
      wait?: number;
      timeout?: number;
      cache?: boolean;
      context: Record<string, Json>;
      onNotice(message: string): void;
      commandFor(verb: string, id: string): string;
      handOver(ids: readonly string[]): Promise<void>;
    },
  ): Promise<{ readonly url?: string; readonly done: Promise<void>; stop(): Promise<void> }>;
}

export type McpAddress =
  | { readonly transport: "stdio"; readonly stdout: Writable }
  | { readonly transport: "http"; readonly host?: string; readonly port?: number; readonly token?: string };
