import { fileReply } from "../../server/file-reply.js";
import { bytesReply, type Reply } from "../../server/reply.js";
import type { RouteRequest } from "../../server/route-request.js";
import { findOutput } from "../hosted-files.js";
import { findPresigned, isSigned } from "../presigned-files.js";
import { typicalProblem } from "../problems.js";
import type { Service } from "../service.js";

export function download(service: Service, { url }: RouteRequest): Reply {
  return replyWith(findOutput(service, url.pathname));
}

export function downloadPresigned(service: Service, { url }: RouteRequest): Reply {
  if (!isSigned(service, url))
    return bytesReply(403, "application/xml", "<Error><Code>AccessDenied</Code></Error>");
  return replyWith(findPresigned(service, url.pathname));
}

function replyWith(file: ReturnType<typeof findOutput>): Reply {
  if (!file) return typicalProblem(404);
  return fileReply(file.name, file.content);
}
