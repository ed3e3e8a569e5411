import type { IncomingHttpHeaders } from "node:http";

export interface RouteRequest {
  url: URL;
  /** What the path names: an id or an `owner/name`. */
  target: string;
  headers: IncomingHttpHeaders;
  bytes: Buffer<ArrayBuffer>;
  /** The parsed JSON body; `undefined` if there is none. */
  body: unknown;
}
