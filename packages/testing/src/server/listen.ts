import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";

/** Starts a server on a random loopback port. */
export async function listen(): Promise<{ server: Server; origin: string }> {
  // Idle connections stay open and the backlog is deep, so that only a fault ever breaks a connection.
  const server = createServer({ keepAliveTimeout: 0, requestTimeout: 0 });
  await once(server.listen({ host: "127.0.0.1", port: 0, backlog: 4096 }), "listening");
  return { server, origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

export function stop(server: Server): Promise<void> {
  return new Promise((resolve) => server.close(() => resolve()).closeAllConnections());
}
