import { jsonReply } from "../../server/reply.js";
import type { Protocol, RequestRecord as RecordOf } from "../../server/request-handler.js";
import type { FaultRoute } from "../faults.js";
import { typicalProblem } from "../problems.js";
import type { Service } from "../service.js";
import { getAccount } from "./account.js";
import { createByDeployment, createByModel, createByVersion } from "./create.js";
import { download, downloadPresigned } from "./download.js";
import { deleteFile, getFile, uploadFile } from "./files.js";
import { getDeployment, getModel, getVersion, listVersions, searchModels } from "./models.js";
import { cancelPrediction, getPrediction, listPredictions } from "./predictions.js";
import { stream } from "./stream.js";

/** `file` is reading or deleting an upload. */
type RouteName = FaultRoute | "file";

export type RequestRecord = RecordOf<RouteName>;

/** The public routes are those that Replicate serves from other hosts. */
const ROUTES: Protocol<Service, RouteName>["routes"] = [
  [/^GET \/v1\/search$/, { name: "search", handle: searchModels }],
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
  [/^POST \/v1\/files$/, { name: "upload", takesBytes: true, handle: uploadFile }],
  [/^GET \/v1\/files\/([^/]+)$/, { name: "file", handle: getFile }],
  [/^DELETE \/v1\/files\/([^/]+)$/, { name: "file", handle: deleteFile }],
  [/^GET \/delivery\//, { name: "download", isPublic: true, handle: download }],
  [/^GET \/outputs\//, { name: "download", isPublic: true, handle: downloadPresigned }],
];

export const REPLICATE: Protocol<Service, RouteName> = {
  routes: ROUTES,
  authorization: ({ token }) => `Bearer ${token}`,
  typicalProblem,
  jsonReply,
};
