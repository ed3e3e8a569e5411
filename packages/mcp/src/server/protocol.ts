import {
  type McpRequestContext,
  ProtocolError,
  ProtocolErrorCode,
  Server,
} from "@modelcontextprotocol/server";
import { didYouMean, type RunStore } from "@replicate-agent/engine";
import manifest from "../../package.json" with { type: "json" };
import type { Runs } from "./calls/runs.js";
import { ToolCallHandler } from "./calls/tool-call-handler.js";
import type { Listing } from "./listing/listing.js";
import { isRunTool } from "./listing/run-tools.js";
import type { ServedTool } from "./listing/served-tools.js";
import type { CommandFor } from "./options.js";
import { readResultFile } from "./replies/files.js";

/** What all connections share. */
export interface Service {
  /** By wire name. */
  readonly servedTools: ReadonlyMap<string, ServedTool>;
  readonly listing: Listing;
  readonly runs: Runs;
  readonly store: RunStore;
  /** The seconds after which a call that is still running returns its run id. */
  readonly wait: number;
  readonly commandFor: CommandFor;
}

const INSTRUCTIONS =
  "These tools can be slow and cost money. When a reply says that a run is unfinished, paused or failed, call the " +
  "tool that it names with the run's id. Starting again would pay twice.";

/** Creates the server for one connection. It uses the SDK's low-level handlers, because the engine checks arguments. */
export function createServer(service: Service, era: McpRequestContext["era"]): Server {
  const server = new Server(
    { name: "replicate-agent", version: manifest.version },
    { capabilities: { tools: {}, resources: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler("tools/list", async () => ({ tools: await service.listing.tools() }));
  server.setRequestHandler("tools/call", ({ params: { name, arguments: given = {} } }, context) => {
    const called = isRunTool(name) ? name : service.servedTools.get(name);
    if (called) return new ToolCallHandler(service, { server, era, context }).reply(called, given);
    const hint = didYouMean(name, service.servedTools.keys());
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool "${name}".${hint}`);
  });
  // Files are reached through the links in replies, and are not listed.
  server.setRequestHandler("resources/list", () => ({ resources: [] }));
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [] }));
  server.setRequestHandler("resources/read", ({ params }) => readResultFile(service.store, params.uri));
  return server;
}
