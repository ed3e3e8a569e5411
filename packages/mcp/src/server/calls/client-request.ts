import type { McpRequestContext, Server, ServerContext } from "@modelcontextprotocol/server";

/** The client's side of one request. */
export interface ClientRequest {
  readonly server: Server;
  readonly era: McpRequestContext["era"];
  readonly context: ServerContext;
}

/** Aborts when the client cancels the request or disconnects, after which no reply can reach it. */
export function requestSignalOf({ context: { mcpReq, http } }: ClientRequest): AbortSignal {
  return http?.req ? AbortSignal.any([mcpReq.signal, http.req.signal]) : mcpReq.signal;
}
