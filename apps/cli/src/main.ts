import { createRequire } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { runCli } from "@replicate-agent/cli";
import type { ProviderFactory } from "@replicate-agent/core";
import manifest from "../package.json" with { type: "json" };

const media = () => import("@replicate-agent/media");
const mcp = () => import("@replicate-agent/mcp");
const providers = () => import("@replicate-agent/providers");
const sqlite = () => import("@replicate-agent/store-sqlite");

/** A provider's factory, whose code is loaded only if a definition declares such a provider. */
function lazyFactory(name: "fal" | "openaiCompatible"): ProviderFactory {
  const make: ProviderFactory = async (settings) => (await providers())[name](settings);
  return Object.assign(make, { settingsSchema: async () => (await providers())[name].settingsSchema });
}

/** Imports an optional package, looking first beside this program and then in the project where the program is run. */
async function importIfInstalled<T>(name: string): Promise<T | undefined> {
  const path = [import.meta.url, resolve("package.json")].map((from) => tryResolve(name, from)).find(Boolean);
  return path === undefined ? undefined : import(pathToFileURL(path).href);
}

function tryResolve(name: string, from: string): string | undefined {
  try {
    return createRequire(from).resolve(name);
  } catch {
    return undefined;
  }
}

const exitCode = await runCli(process.argv.slice(2), {
  version: manifest.version,
  replicate: async () => (await providers()).replicate(),
  offline: async () => (await providers()).offline(),
  otherProviders: async () => [(await providers()).fal()],
  providerTypes: { fal: lazyFactory("fal"), "openai-compatible": lazyFactory("openaiCompatible") },
  hasStore: async (dir) => (await sqlite()).hasSqliteStore(dir),
  openStore: async (dir) => (await sqlite()).openSqliteStore(dir),
  registerTools: async () => (await media()).registerMediaTools(),
  mcp,
  studio: {
    pages: fileURLToPath(new URL("studio", import.meta.url)),
    server: () => import("@replicate-agent/server"),
    reports: () => import("@replicate-agent/server/reports"),
  },
  temporal: () => importIfInstalled("@replicate-agent/temporal"),
  modules: async () => ({
    "@replicate-agent/core": await import("@replicate-agent/core"),
    "@replicate-agent/dsl": await import("@replicate-agent/dsl"),
    "@replicate-agent/engine": await import("@replicate-agent/engine"),
    "@replicate-agent/mcp": await mcp(),
    "@replicate-agent/media": await media(),
    "@replicate-agent/providers": await providers(),
    "@replicate-agent/store-sqlite": await sqlite(),
  }),
  zod: () => import("zod"),
});

// A user's module may have left timers or sockets open.
process.exit(exitCode);
