import { runWorker } from "@replicate-agent/cli";
import * as core from "@replicate-agent/core";
import * as dsl from "@replicate-agent/dsl";
import * as engine from "@replicate-agent/engine";
import * as media from "@replicate-agent/media";
import * as providers from "@replicate-agent/providers";
import type { LogEntry } from "@temporalio/worker";
import manifest from "../package.json" with { type: "json" };

const mcp = () => import("@replicate-agent/mcp");

let lastLine = "";

/**
 * Logs a line unless it repeats the last one. Temporal retries a refused step again and again with the same message.
 */
function logOnce({ message, meta }: LogEntry): void {
  const line = [meta?.workflowId ?? "Temporal", message, meta?.error]
    .filter(Boolean)
    .map(engine.messageOf)
    .join(": ");
  // A worker has one poller for workflows and one for activities, and each would warn that it lacks the other.
  if (line !== lastLine && !/^No \w+ registered/.test(message)) console.error(line);
  lastLine = line;
}

const exitCode = await runWorker(process.argv.slice(2), {
  version: manifest.version,
  replicate: async () => providers.replicate(),
  offline: async () => providers.offline(),
  otherProviders: async () => [providers.fal()],
  providerTypes: { fal: providers.fal, "openai-compatible": providers.openaiCompatible },
  registerTools: async () => media.registerMediaTools(),
  mcp,
  modules: async () => ({
    "@replicate-agent/core": core,
    "@replicate-agent/dsl": dsl,
    "@replicate-agent/engine": engine,
    "@replicate-agent/mcp": await mcp(),
    "@replicate-agent/media": media,
    "@replicate-agent/providers": providers,
    "@replicate-agent/store-sqlite": await import("@replicate-agent/store-sqlite"),
  }),
  zod: () => import("zod"),
  async startWorker(options) {
    const { DefaultLogger, Runtime } = await import("@temporalio/worker");
    Runtime.install({
      logger: new DefaultLogger("WARN", logOnce),
      // Temporal's core would warn of every step that outlives its activity, which is normal when a workflow continues
      // as new.
      telemetryOptions: { logging: { filter: { core: "ERROR", other: "ERROR" } } },
      // The command stops the worker itself, in the order that loses nothing.
      shutdownSignals: [],
    });
    return (await import("@replicate-agent/temporal/worker")).startWorker(options);
  },
});

// A user's module may have left timers or sockets open.
process.exit(exitCode);
