import dns from "node:dns";
import { once } from "node:events";
import { createServer } from "node:http";
import { onTestFinished, vi } from "vitest";

/** A server on a loopback address, closed when the test ends. It counts connections, even those with no request. */
export async function serve(answer = (_request, response) => response.end("bytes"), address = "127.0.0.1") {
  const server = createServer(answer);
  await once(server.listen(0, address), "listening");
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  onTestFinished(close);
  const { port } = server.address();
  const seen = { server, port, url: `http://${address}:${port}`, close, connections: 0, requests: [] };
  server.on("connection", () => (seen.connections += 1));
  server.on("request", (request) => seen.requests.push(request));
  return seen;
}

/** Answers this process's DNS lookups from a table of made-up names, so that none leaves the machine. */
export function resolveNames(table: Record<string, string[]>) {
  const lookup = vi.spyOn(dns, "lookup").mockImplementation((name, options, callback) => {
    const done = callback ?? options;
    const addresses = name.startsWith("127.") ? [name] : table[name];
    setImmediate(() => {
      if (!addresses) done(Object.assign(new Error(`getaddrinfo ENOTFOUND ${name}`), { code: "ENOTFOUND" }));
      else if (options.all)
        done(
          null,
          addresses.map((address) => ({ address, family: 4 })),
        );
      else done(null, addresses[0], 4);
    });
  });
  onTestFinished(() => lookup.mockRestore());
}

/** Makes this test file independent of the proxies of the machine that runs it. */
export function clearProxyVariables() {
  for (const name of ["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"]) {
    vi.stubEnv(name, undefined);
    vi.stubEnv(name.toLowerCase(), undefined);
  }
}
