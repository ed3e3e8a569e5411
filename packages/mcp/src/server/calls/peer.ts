import type { McpRequestContext, Server, ServerContext } from "@modelcontextprotocol/server";

/** The client's side of one request. */
export interface Peer {
  readonly server: Server;
  readonly era: McpRequestContext["era"];
  readonly context: ServerContext;
}

/** Aborts when the client cancels the request or disconnects, after which no reply can reach it. */
export function goneSignal({ context: { mcpReq, http } }: Peer): AbortSignal {
  return http?.req ? AbortSignal.any([mcpReq.signal, http.req.signal]) : mcpReq.signal;
}
