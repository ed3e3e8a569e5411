import type { FaultRoute } from "../faults.js";
import { typicalProblem } from "../problems.js";
import type { Reply } from "../reply.js";
import type { Service } from "../service.js";
import { getAccount } from "./account.js";
import { createByDeployment, createByModel, createByVersion } from "./create.js";
import { download, downloadPresigned } from "./download.js";
import { deleteFile, getFile, uploadFile } from "./files.js";
import { getDeployment, getModel, getVersion, listVersions } from "./models.js";
import { cancelPrediction, getPrediction, listPredictions } from "./predictions.js";
import type { RouteRequest } from "./route-request.js";
import { stream } from "./stream.js";

/** `file` is reading or deleting an upload. */
export type RouteName = FaultRoute | "file" | "unknown";

interface Route {
  name: RouteName;
  /** Needs no token, because Replicate serves it from another host. */
  isPublic?: boolean;
  handle(service: Service, request: RouteRequest): Reply | Promise<Reply>;
}

/** Patterns match the method and the path, and capture the request's `target`. The first match wins. */
const ROUTES: [RegExp, Route][] = [
  [/^GET \/v1\/account$/, { name: "account", handle: getAccount }],
  [/^GET \/v1\/models\/([^/]+\/[^/]+)$/, { name: "model", handle: getModel }],
  [/^GET \/v1\/models\/([^/]+\/[^/]+)\/versions$/, { name: "model", handle: listVersions }],
  [/^GET \/v1\/models\/([^/]+\/[^/]+)\/versions\/\w+$/, { name: "model", handle: getVersion }],
  [/^GET \/v1\/deployments\/([^/]+\/[^/]+)$/, { name: "model", handle: getDeployment }],
  [/^POST \/v1\/predictions$/, { name: "create", handle: createByVersion }],
  [/^POST \/v1\/models\/([^/]+\/[^/]+)\/predictions$/, { name: "create", handle: createByModel }],
  [/^POST \/v1\/deployments\/([^/]+\/[^/]+)\/predictions$/, { name: "create", handle: createByDeployment }],
  [/^GET \/v1\/predictions$/, { name: "list", handle: listPredictions }],
  [/^GET \/v1\/predictions\/([^/]+)$/, { name: "get", handle: getPrediction }],
  [/^POST \/v1\/predictions\/([^/]+)\/cancel$/, { name: "cancel", handle: cancelPrediction }],
  [/^GET \/v1\/(?:streams\/|files\/stream-)([^/]+)$/, { name: "stream", isPublic: true, handle: stream }],
  [/^POST \/v1\/files$/, { name: "upload", handle: uploadFile }],
  [/^GET \/v1\/files\/([^/]+)$/, { name: "file", handle: getFile }],
  [/^DELETE \/v1\/files\/([^/]+)$/, { name: "file", handle: deleteFile }],
  [/^GET \/delivery\//, { name: "download", isPublic: true, handle: download }],
  [/^GET \/outputs\//, { name: "download", isPublic: true, handle: downloadPresigned }],
];

const UNKNOWN: Route = { name: "unknown", isPublic: true, handle: () => typicalProblem(404) };

export function findRoute(method: string, pathname: string): { route: Route; target: string } {
  for (const [pattern, route] of ROUTES) {
    const match = pattern.exec(`${method} ${pathname}`);
    if (match) return { route, target: match[1] ?? "" };
  }
  return { route: UNKNOWN, target: "" };
}
