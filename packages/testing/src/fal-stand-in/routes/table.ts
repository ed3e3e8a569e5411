import type { Fault } from "../../server/faults.js";
import type { Protocol, RequestRecord } from "../../server/request-handler.js";
import { jsonReply, typicalProblem } from "../problems.js";
import type { Service } from "../service.js";
import { listModels, listPrices, listRequests } from "./platform.js";
import { cancel, result, status, streamStatus, submit } from "./queue.js";
import { completeUpload, download, initiateUpload, putBytes } from "./storage.js";

/** `model` also covers search. `initiate` begins an upload, and `upload` carries its bytes or completes it. */
export type FalRoute =
  | "submit"
  | "status"
  | "stream"
  | "result"
  | "cancel"
  | "model"
  | "pricing"
  | "history"
  | "initiate"
  | "upload"
  | "download";

export type FalFault = Fault<FalRoute>;
export type FalRequestRecord = RequestRecord<FalRoute>;

/** fal has a host for each group of routes. The queue's come last, since an endpoint's id could be any path. */
export const FAL: Protocol<Service, FalRoute> = {
  routes: [
    [/^GET \/v1\/models$/, { name: "model", isPublic: true, handle: listModels }],
    [/^GET \/v1\/models\/pricing$/, { name: "pricing", handle: listPrices }],
    [/^GET \/v1\/models\/requests\/by-endpoint$/, { name: "history", handle: listRequests }],
    [/^POST \/storage\/upload\/initiate(?:-multipart)?$/, { name: "initiate", handle: initiateUpload }],
    [
      /^PUT \/uploads\/([^/]+(?:\/\d+)?)$/,
      { name: "upload", isPublic: true, takesBytes: true, handle: putBytes },
    ],
    [/^POST \/uploads\/([^/]+)\/complete$/, { name: "upload", isPublic: true, handle: completeUpload }],
    [/^GET \/files\//, { name: "download", isPublic: true, handle: download }],
    [/^GET \/(.+\/requests\/[^/]+)\/status$/, { name: "status", handle: status }],
    [/^GET \/(.+\/requests\/[^/]+)\/status\/stream$/, { name: "stream", handle: streamStatus }],
    [/^PUT \/(.+\/requests\/[^/]+)\/cancel$/, { name: "cancel", handle: cancel }],
    [/^GET \/(.+\/requests\/[^/]+)$/, { name: "result", handle: result }],
    [/^POST \/(.+)$/, { name: "submit", handle: submit }],
  ],
  authorization: ({ key }) => `Key ${key}`,
  typicalProblem,
  jsonReply,
};
