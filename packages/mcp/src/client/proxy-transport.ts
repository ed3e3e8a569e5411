import { type Dispatcher, EnvHttpProxyAgent, fetch } from "undici";

let dispatcher: Dispatcher | undefined;

/** Does the work of `proxyFetch`, in a module of its own so that undici is loaded on first use. */
export function send(
  url: string | URL,
  init: object | undefined,
  proxies: { httpProxy: string; httpsProxy: string },
): Promise<Response> {
  // Many proxies open tunnels only to port 443, so plain HTTP is handed to the proxy as a request.
  dispatcher ??= new EnvHttpProxyAgent({ ...proxies, proxyTunnel: false });
  return fetch(url, { ...init, dispatcher });
}
