import { isIPv6 } from "node:net";
import { InputError } from "@replicate-agent/engine";
import { refusal } from "../problems.js";

const LOOPBACK = /^(localhost|\[::1\]|127(\.\d{1,3}){3})$/;

/**
 * Makes the function that refuses a request from another site's page. Such a page can reach a server on the visitor's
 * own machine, either directly or by pointing a name of its own at the server's address.
 */
export function originGuard(hosts: readonly string[]): (request: Request) => void {
  const named = new Set(hosts.map(hostnameOf));
  const isOwn = (hostname: string): boolean => LOOPBACK.test(hostname) || named.has(hostname);

  return ({ url, headers }) => {
    const addressed = new URL(url);
    const hostHeader = parse(`${addressed.protocol}//${headers.get("host") ?? addressed.host}`);
    if (!isOwn(addressed.hostname) || !hostHeader || !isOwn(hostHeader.hostname))
      throw refusal(
        "foreign_host",
        'This server does not go by that name. Its owner can allow it with --allow-host, or the option "hosts".',
      );

    if (!headers.has("origin")) return;
    // Another port of this machine is another site, although the browser sends it the same cookies. A proxy may change
    // the Host header, so an origin that was named is accepted too, on its usual port.
    const origin = parse(headers.get("origin") as string);
    const isNamed =
      origin && named.has(origin.hostname) && origin.port === "" && !LOOPBACK.test(origin.hostname);
    if (origin?.host !== hostHeader.host && !isNamed)
      throw refusal("foreign_origin", "This server takes no requests from the pages of other sites.");
  };
}

/** Gives a name or an address as a URL has it. */
export function hostnameOf(host: string): string {
  const hostname = parse(
    host.includes("://") ? host : `http://${isIPv6(host) ? `[${host}]` : host}`,
  )?.hostname;
  if (hostname) return hostname;
  throw new InputError(`"${host}" is not the name or address of a host.`, { code: "invalid_option" });
}

function parse(url: string): URL | undefined {
  return URL.canParse(url) ? new URL(url) : undefined;
}
