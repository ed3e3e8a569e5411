import { runCli } from "@replicate-agent/cli";
import manifest from "../package.json" with { type: "json" };

const mcp = () => import("@replicate-agent/mcp");
const providers = () => import("@replicate-agent/providers");
const sqlite = () => import("@replicate-agent/store-sqlite");

const exitCode = await runCli(process.argv.slice(2), {
  version: manifest.version,
  replicate: async () => (await providers()).replicate(),
  offline: async () => (await providers()).offline(),
  providerTypes: { "openai-compatible": async (settings) => (await providers()).openaiCompatible(settings) },
  hasStore: async (dir) => (await sqlite()).hasSqliteStore(dir),
  openStore: async (dir) => (await sqlite()).openSqliteStore(dir),
  mcp,
  modules: async () => ({
    "@replicate-agent/core": await import("@replicate-agent/core"),
    "@replicate-agent/dsl": await import("@replicate-agent/dsl"),
    "@replicate-agent/engine": await import("@replicate-agent/engine"),
    "@replicate-agent/mcp": await mcp(),
    "@replicate-agent/providers": await providers(),
    "@replicate-agent/store-sqlite": await sqlite(),
  }),
});

// A user's module may have left timers or sockets open.
process.exit(exitCode);
