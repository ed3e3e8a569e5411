import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { hostname as machineName, networkInterfaces } from "node:os";
import { setTimeout } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { assertOptions, InputError, messageOf } from "@replicate-agent/engine";
import { hostnameOf } from "./access/origins.js";
import { createApi } from "./api.js";
import { keepRecovering } from "./keep-recovering.js";
import type { ServeApiOptions } from "./options.js";
import { SERVE_RULES } from "./options.js";

const DEFAULT_PORT = 8766;
/** The addresses that stand for all of this machine's. */
const ANY_ADDRESS = ["0.0.0.0", "[::]"];
/** How long a request may take to arrive. Node's own five minutes would cut a large upload short. */
const REQUEST_MS = 60 * 60_000;
/** How long replies that are being sent may take once the server stops. */
const GRACE_MS = 500;

export interface ServedApi {
  /** Opening this address in a browser signs the browser in. */
  readonly url: string;
  readonly token: string;
  /** Gives an address like `url` that holds no token, and works only once. */
  oneTimeUrl(): string;
  /** Shuts the runtime down, as `runtime.shutdown()` does, and closes the server. */
  stop(): Promise<void>;
}

/** Serves the API on a port. It recovers the runs that were cut short, at once and for as long as it serves. */
export async function serveApi(options: ServeApiOptions): Promise<ServedApi> {
  assertOptions("serveApi", options, SERVE_RULES);
  const { host = "127.0.0.1", port = DEFAULT_PORT, hosts = [], onNotice = () => {}, ...apiOptions } = options;
  const hostname = hostnameOf(host);
  const isAny = ANY_ADDRESS.includes(hostname);
  const api = createApi({ ...apiOptions, hosts: [...hosts, ...(isAny ? ownNames() : [host])] });

  // The port is taken first, so that a server which cannot listen has started nothing.
  let isReady: Promise<unknown> = Promise.resolve();
  const listener = getRequestListener((request) => isReady.then(() => api(request)), {
    overrideGlobalObjects: false,
  });
  const server = createServer({ requestTimeout: REQUEST_MS }, listener);
  try {
    await once(server.listen(port, host), "listening");
  } catch (cause) {
    throw new InputError(`Cannot listen on ${hostname}:${port}: ${messageOf(cause)}`, {
      code: "cannot_listen",
      cause,
    });
  }

  const recovery = keepRecovering(options, onNotice);
  isReady = recovery.firstPass;
  await isReady;

  const origin = `http://${isAny ? "127.0.0.1" : hostname}:${(server.address() as AddressInfo).port}`;
  const urlWith = (token: string): string => `${origin}/?token=${encodeURIComponent(token)}`;
  return {
    url: urlWith(api.token),
    token: api.token,
    oneTimeUrl: () => urlWith(api.newTicket()),
    async stop() {
      recovery.stop();
      await options.runtime.shutdown();
      await Promise.race([once(server.close(), "close"), setTimeout(GRACE_MS, undefined, { ref: false })]);
      server.closeAllConnections();
    },
  };
}

function ownNames(): string[] {
  const addresses = Object.values(networkInterfaces()).flatMap((each = []) =>
    each.map(({ address }) => address),
  );
  return [machineName(), `${machineName()}.local`, ...addresses];
}
