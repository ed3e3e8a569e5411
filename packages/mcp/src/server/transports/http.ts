import { once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, isLegacyRequest } from "@modelcontextprotocol/server";
import { InputError, messageOf } from "@replicate-agent/engine";
import type { HttpOptions } from "../options.js";
import { within } from "../within.js";
import type { Listener, ServerFactory } from "./listener.js";
import { requestGuard } from "./request-guard.js";
import { Sessions } from "./sessions.js";

const PATH = "/mcp";
const DEFAULT_HOST = "127.0.0.1";
const DEFAULT_PORT = 8765;
const MAX_REQUEST_BYTES = 4 * 1024 * 1024;
/** How long replies that are being sent may take once the server stops. */
const GRACE_MS = 250;

export async function listenOnHttp(factory: ServerFactory, options: HttpOptions): Promise<Listener> {
  const { host = DEFAULT_HOST, port = DEFAULT_PORT, token } = options;
  const hostname = isIPv6(host) ? `[${host}]` : host;
  const admits = requestGuard(hostname, token);
  const modern = createMcpHandler(factory, { legacy: "reject" });
  const sessions = new Sessions(factory);
  const fetch = async (request: Request): Promise<Response> =>
    (await isLegacyRequest(request)) ? sessions.fetch(request) : modern.fetch(request);
  const handle = toNodeHandler({ fetch }, { maxRequestBodySize: MAX_REQUEST_BYTES });

  const server = createServer((request, response) => {
    if (!admits(request, response)) return;
    if (request.url?.split("?")[0] === PATH) void handle(request, response);
    else response.writeHead(404).end(`The MCP endpoint is ${PATH}.\n`);
  });
  try {
    await once(server.listen(port, host), "listening");
  } catch (cause) {
    throw new InputError(`Cannot listen on ${hostname}:${port}: ${messageOf(cause)}`, {
      code: "cannot_listen",
      cause,
    });
  }
  return {
    url: `http://${hostname}:${(server.address() as AddressInfo).port}${PATH}`,
    async close() {
      await within(GRACE_MS, once(server.close(), "close"));
      await Promise.all([modern.close(), sessions.close()]);
      server.closeAllConnections();
    },
  };
}
