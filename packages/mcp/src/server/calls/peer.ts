import type { McpRequestContext, Server, ServerContext } from "@modelcontextprotocol/server";

/** The client's side of one request. */
export interface Peer {
  readonly server: Server;
  readonly era: McpRequestContext["era"];
  readonly context: ServerContext;
}

const TIMED_OUT = /timed?[ _-]?out|deadline/i;

/** Aborts when no reply can reach the client. */
export function goneSignal({ context: { mcpReq, http } }: Peer): AbortSignal {
  return http?.req ? AbortSignal.any([mcpReq.signal, http.req.signal]) : mcpReq.signal;
}

/**
 * Whether somebody asked for the work to stop. Clients send the same notification when their own timer runs out, and
 * only its reason tells the two apart. A closed connection aborts with an error of the SDK's.
 */
export function wasCanceled({ context }: Peer): boolean {
  const { aborted, reason } = context.mcpReq.signal;
  const gaveNoReason = reason instanceof DOMException && reason.name === "AbortError";
  return aborted && (typeof reason === "string" ? !TIMED_OUT.test(reason) : gaveNoReason);
}
