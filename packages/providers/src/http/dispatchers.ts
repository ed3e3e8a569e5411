import type { LookupFunction } from "node:net";
import { Agent, buildConnector, type Dispatcher, EnvHttpProxyAgent, Pool } from "undici";
import { isLoopbackHost, isPrivateHost } from "./addresses.js";
import { PrivateAddressError } from "./errors.js";
import { publicLookup } from "./public-lookup.js";

const CONNECT_TIMEOUT_MS = 10_000;

// Each dispatcher has its own connections, so a public-only request never reuses a connection that was not checked.
let loopback: Dispatcher | undefined;
let anyAddress: Dispatcher | undefined;
let publicAddresses: Dispatcher | undefined;

/** The pool of connections for a request. The proxies are read from the environment when first needed. */
export function dispatcherFor({ hostname }: URL, publicOnly: boolean): Dispatcher {
  if (publicOnly) {
    // A literal IP address is never looked up, so `publicLookup` would not see it.
    if (isPrivateHost(hostname)) throw new PrivateAddressError(hostname);
    publicAddresses ??= proxyAwareAgent(publicLookup);
    return publicAddresses;
  }
  if (isLoopbackHost(hostname)) {
    loopback ??= new Agent({ connectTimeout: CONNECT_TIMEOUT_MS });
    return loopback;
  }
  anyAddress ??= proxyAwareAgent();
  return anyAddress;
}

/** `lookup` serves direct connections only, so a proxy may itself be on a private address. */
function proxyAwareAgent(lookup?: LookupFunction): Dispatcher {
  return new EnvHttpProxyAgent({
    httpProxy: proxyIn("HTTP_PROXY"),
    httpsProxy: proxyIn("HTTPS_PROXY"),
    connect: buildConnector({ timeout: CONNECT_TIMEOUT_MS, lookup }),
    // Many proxies open tunnels only to port 443, so plain HTTP is handed to the proxy as a request.
    proxyTunnel: false,
    // This pool sends the requests that open tunnels. They are part of connecting, so they get the connect timeout.
    clientFactory: (origin, options) => new Pool(origin, { ...options, headersTimeout: CONNECT_TIMEOUT_MS }),
  });
}

/** Empty if the variable is not set. As for curl, the lower-case name comes first and the scheme may be left out. */
function proxyIn(variable: string): string {
  const value = (process.env[variable.toLowerCase()] || process.env[variable] || "").trim();
  if (value === "") return "";
  const url = value.includes("://") ? value : `http://${value}`;
  // The value is not quoted, since it may hold a password.
  if (!URL.canParse(url)) throw new Error(`${variable} is not a URL such as http://proxy.example:3128`);
  return url;
}
