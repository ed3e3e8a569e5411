import type { IncomingHttpHeaders, IncomingMessage, RequestListener } from "node:http";
import type { Faults } from "./faults.js";
import { parseJson } from "./json.js";
import { problem, typicalProblem } from "./problems.js";
import type { Reply } from "./reply.js";
import { Responder } from "./responder.js";
import { findRoute, type RouteName } from "./routes/table.js";
import type { Service } from "./service.js";
import { UPLOAD_LIMIT_BYTES } from "./uploads.js";

/** The largest upload, with room for the multipart framing. */
const BODY_LIMIT_BYTES = UPLOAD_LIMIT_BYTES + 1_000_000;

export interface RequestRecord {
  route: RouteName;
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
export function requestHandler(service: Service, faults: Faults, log: RequestRecord[]): RequestListener {
  return async (incoming, response) => {
    const { method = "GET", url: path = "/", headers } = incoming;
    const [pathname = ""] = path.split("?");
    const { route, target } = findRoute(method, pathname);
    const record: RequestRecord = { route: route.name, method, path, headers, at: service.clock.now() };
    log.push(record);
    const responder = new Responder(response, service.clock, (status) => {
      record.status = status;
    });

    try {
      const bytes = await readBody(incoming);
      const body = bytes && route.name !== "upload" ? parseJson(bytes.toString()) : undefined;
      const work = async (): Promise<Reply> => {
        if (!route.isPublic && headers.authorization !== `Bearer ${service.token}`)
          return typicalProblem(401);
        if (!bytes) return typicalProblem(413);
        return route.handle(service, { url: new URL(service.origin + path), target, headers, bytes, body });
      };
      const fault = faults.take(route.name, { path, body });
      await (fault ? responder.sendWithFault(fault, work) : responder.send(await work()));
    } catch (error) {
      if (response.headersSent || !incoming.complete) responder.reset();
      else await responder.send(problem(500, `The stand-in failed: ${error}`));
    }
  };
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
