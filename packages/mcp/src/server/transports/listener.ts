import type { McpRequestContext, Server } from "@modelcontextprotocol/server";

export type ServerFactory = (context: McpRequestContext) => Server;

export interface Listener {
  readonly url?: string;
  close(): Promise<void>;
}
