import type { McpRequestContext, Server } from "@modelcontextprotocol/server";

export type ServerFactory = (context: McpRequestContext) => Server;

export interface Listener {
  readonly url?: string;
  /** Resolves when the one client of a stdio server has gone. */
  readonly clientLeft?: Promise<void>;
  close(): Promise<void>;
}
