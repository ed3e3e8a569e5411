import type { IncomingHttpHeaders, IncomingMessage, RequestListener } from "node:http";
import type { Clock } from "./clock.js";
import type { Faults } from "./faults.js";
import { parseJson } from "./json.js";
import type { Reply } from "./reply.js";
import { type ReplyStyle, Responder } from "./responder.js";
import type { RouteRequest } from "./route-request.js";

/** The largest upload, with room for the multipart framing. */
const BODY_LIMIT_BYTES = 101_000_000;

export interface Route<Service, Name extends string> {
  name: Name;
  /** It needs no key. */
  isPublic?: boolean;
  /** Its body is a file, and is not read as JSON. */
  takesBytes?: boolean;
  handle(service: Service, request: RouteRequest): Reply | Promise<Reply>;
}

/** What tells one service's HTTP API from another's. */
export interface Protocol<Service, Name extends string> extends ReplyStyle {
  /** Patterns match the method and the path, and capture the request's `target`. The first match wins. */
  routes: readonly (readonly [RegExp, Route<Service, Name>])[];
  /** The one `Authorization` header that is accepted. */
  authorization(service: Service): string;
}

export interface RequestRecord<Name extends string> {
  route: Name | "unknown";
  method: string;
  /** With the query string. */
  path: string;
  /** Names are in lower case. */
  headers: IncomingHttpHeaders;
  /** Absent until the reply begins. After a `drop` or `hang` fault it is never set. */
  status?: number;
  /** When it arrived, in server time and ms. */
  at: number;
}

/** Logs each request, then answers it by its route, unless a fault is due. */
export function requestHandler<Service extends { origin: string; clock: Clock }, Name extends string>(
  protocol: Protocol<Service, Name>,
  service: Service,
  faults: Faults,
  log: RequestRecord<Name>[],
): RequestListener {
  const { typicalProblem } = protocol;
  return async (incoming, response) => {
    const { method = "GET", url: path = "/", headers } = incoming;
    const [pathname = ""] = path.split("?");
    const { route, target } = findRoute(protocol, `${method} ${pathname}`);
    const record: RequestRecord<Name> = { route: route.name, method, path, headers, at: service.clock.now() };
    log.push(record);
    const responder = new Responder(response, service.clock, protocol, (status) => {
      record.status = status;
    });

    try {
      const bytes = await readBody(incoming);
      const body = bytes && !route.takesBytes ? parseJson(bytes.toString()) : undefined;
      const work = async (): Promise<Reply> => {
        if (!route.isPublic && headers.authorization !== protocol.authorization(service))
          return typicalProblem(401);
        if (!bytes) return typicalProblem(413);
        return route.handle(service, { url: new URL(service.origin + path), target, headers, bytes, body });
      };
      const fault = faults.take(route.name, { path, body });
      await (fault ? responder.sendWithFault(fault, work) : responder.send(await work()));
    } catch (error) {
      if (response.headersSent || !incoming.complete) responder.reset();
      else await responder.send(protocol.jsonReply(500, { detail: `The stand-in failed: ${error}` }));
    }
  };
}

function findRoute<Service, Name extends string>(
  { routes, typicalProblem }: Protocol<Service, Name>,
  line: string,
): { route: Route<Service, Name | "unknown">; target: string } {
  for (const [pattern, route] of routes) {
    const match = pattern.exec(line);
    if (match) return { route, target: match[1] ?? "" };
  }
  return { route: { name: "unknown", isPublic: true, handle: () => typicalProblem(404) }, target: "" };
}

/** Gives `undefined` for a body over the limit, but reads it all so that the client can hear the refusal. */
async function readBody(incoming: IncomingMessage): Promise<Buffer<ArrayBuffer> | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of incoming) {
    size += chunk.length;
    if (size <= BODY_LIMIT_BYTES) chunks.push(chunk);
  }
  return size <= BODY_LIMIT_BYTES ? Buffer.concat(chunks) : undefined;
}
