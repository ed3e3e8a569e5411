import {
  type McpRequestContext,
  ProtocolError,
  ProtocolErrorCode,
  Server,
} from "@modelcontextprotocol/server";
import { didYouMean, type RunStore } from "@replicate-agent/engine";
import manifest from "../../package.json" with { type: "json" };
import { Exchange } from "./calls/exchange.js";
import type { Runs } from "./calls/runs.js";
import type { Listing } from "./listing/listing.js";
import type { Offer } from "./listing/offers.js";
import { isRunTool } from "./listing/run-tools.js";
import type { CommandFor } from "./options.js";
import { readResultFile } from "./replies/files.js";

/** What all connections share. */
export interface Service {
  /** By wire name. */
  readonly offers: ReadonlyMap<string, Offer>;
  readonly listing: Listing;
  readonly runs: Runs;
  readonly store: RunStore;
  /** Seconds. */
  readonly wait: number;
  readonly commandFor: CommandFor;
}

const INSTRUCTIONS =
  "These tools can be slow and cost money. When a reply says that a run is unfinished, paused or failed, call the " +
  "tool that it names with the run's id. Starting again would pay twice.";

/** One connection's handlers. They are the low-level ones, since the engine, and not the SDK, checks arguments. */
export function createServer(service: Service, era: McpRequestContext["era"]): Server {
  const server = new Server(
    { name: "replicate-agent", version: manifest.version },
    { capabilities: { tools: {}, resources: {} }, instructions: INSTRUCTIONS },
  );
  server.setRequestHandler("tools/list", async () => ({ tools: await service.listing.tools() }));
  server.setRequestHandler("tools/call", ({ params: { name, arguments: given = {} } }, context) => {
    const called = isRunTool(name) ? name : service.offers.get(name);
    if (called) return new Exchange(service, { server, era, context }).reply(called, given);
    const hint = didYouMean(name, service.offers.keys());
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool "${name}".${hint}`);
  });
  // Files are reached through the links in replies, and are not listed.
  server.setRequestHandler("resources/list", () => ({ resources: [] }));
  server.setRequestHandler("resources/templates/list", () => ({ resourceTemplates: [] }));
  server.setRequestHandler("resources/read", ({ params }) => readResultFile(service.store, params.uri));
  return server;
}
