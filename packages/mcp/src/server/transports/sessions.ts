import { randomUUID } from "node:crypto";
import { WebStandardStreamableHTTPServerTransport as Transport } from "@modelcontextprotocol/server";
import type { ServerFactory } from "./listener.js";

/** Few clients close their session, so beyond this number the least recently used session is closed. */
const MAX_SESSIONS = 1000;

/** Serves clients from before the 2026 protocol. Only a session links their cancellations and answers to a call. */
export class Sessions {
  /** Least recently used first. */
  private readonly open = new Map<string, Transport>();

  constructor(private readonly factory: ServerFactory) {}

  async fetch(request: Request): Promise<Response> {
    const id = request.headers.get("mcp-session-id");
    if (id === null) return (await this.begin()).handleRequest(request);
    const transport = this.open.get(id);
    if (!transport) {
      const error = { code: -32001, message: "Session not found" };
      return Response.json({ jsonrpc: "2.0", id: null, error }, { status: 404 });
    }
    this.open.delete(id);
    this.open.set(id, transport);
    return transport.handleRequest(request);
  }

  async close(): Promise<void> {
    await Promise.all(Array.from(this.open.values(), (transport) => transport.close()));
  }

  private async begin(): Promise<Transport> {
    const transport = new Transport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: async (id) => {
        this.open.set(id, transport);
        if (this.open.size > MAX_SESSIONS) await this.open.values().next().value?.close();
      },
    });
    transport.onclose = () => this.open.delete(transport.sessionId ?? "");
    await this.factory({ era: "legacy" }).connect(transport);
    return transport;
  }
}
