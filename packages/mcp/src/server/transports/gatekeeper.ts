import { hash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { hostHeaderValidation, originValidation } from "@modelcontextprotocol/node";
import { localhostAllowedHostnames } from "@modelcontextprotocol/server";
import { InputError } from "@replicate-agent/engine";

/** False if it has answered the request with a refusal. */
type Gate = (request: IncomingMessage, response: ServerResponse) => boolean;

const LOOPBACK = /^(localhost|\[::1\]|127(\.\d{1,3}){3})$/i;

/** Who may use a server on `hostname`. Beyond loopback it may go by any name, so the token stands in for the Host check. */
export function gatekeeper(hostname: string, token: string | undefined): Gate {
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
  const gates = [
    ...(isLoopback ? [hostHeaderValidation(names)] : []),
    originValidation(names),
    ...(token ? [bearerGate(token)] : []),
  ];
  return (request, response) => gates.every((gate) => gate(request, response));
}

function bearerGate(token: string): Gate {
  const digest = (text: string): Buffer => hash("sha256", text, "buffer");
  return (request, response) => {
    const offered = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? "")?.[1] ?? "";
    if (timingSafeEqual(digest(offered), digest(token))) return true;
    response.writeHead(401, { "www-authenticate": "Bearer" }).end("This server needs its bearer token.\n");
    return false;
  };
}
