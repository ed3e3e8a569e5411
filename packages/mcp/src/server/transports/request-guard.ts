import { hash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { hostHeaderValidation, originValidation } from "@modelcontextprotocol/node";
import { localhostAllowedHostnames } from "@modelcontextprotocol/server";
import { InputError } from "@replicate-agent/engine";

/** Returns whether a request may proceed. If not, the guard has already sent the refusal. */
type RequestGuard = (request: IncomingMessage, response: ServerResponse) => boolean;

const LOOPBACK = /^(localhost|\[::1\]|127(\.\d{1,3}){3})$/i;

/**
 * Returns the guard for a server on `hostname`. A server beyond loopback may be reached under any name, so its Host
 * header cannot be checked and a bearer token is required instead.
 */
export function requestGuard(hostname: string, token: string | undefined): RequestGuard {
  const isLoopback = LOOPBACK.test(hostname);
  if (!isLoopback && !token) {
    throw new InputError(
      `Anyone who can reach ${hostname} could spend your money, so serving there needs a bearer token.`,
      {
        code: "token_required",
      },
    );
  }
  const names = [...localhostAllowedHostnames(), hostname];
  const guards = [
    ...(isLoopback ? [hostHeaderValidation(names)] : []),
    originValidation(names),
    ...(token ? [bearerTokenGuard(token)] : []),
  ];
  return (request, response) => guards.every((guard) => guard(request, response));
}

function bearerTokenGuard(token: string): RequestGuard {
  const digest = (text: string): Buffer => hash("sha256", text, "buffer");
  return (request, response) => {
    const offered = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? "")?.[1] ?? "";
    if (timingSafeEqual(digest(offered), digest(token))) return true;
    response.writeHead(401, { "www-authenticate": "Bearer" }).end("This server needs its bearer token.\n");
    return false;
  };
}
