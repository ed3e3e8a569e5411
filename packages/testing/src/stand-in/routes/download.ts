import { extname } from "node:path";
import { findOutput } from "../hosted-files.js";
import { findPresigned, isSigned } from "../presigned-files.js";
import { typicalProblem } from "../problems.js";
import { bytesReply, type Reply } from "../reply.js";
import type { Service } from "../service.js";
import type { RouteRequest } from "./route-request.js";

const MEDIA_TYPES: Record<string, string> = {
  ".gif": "image/gif",
  ".glb": "model/gltf-binary",
  ".jpeg": "image/jpeg",
  ".jpg": "image/jpeg",
  ".json": "application/json",
  ".md": "text/markdown",
  ".mp3": "audio/mpeg",
  ".mp4": "video/mp4",
  ".pdf": "application/pdf",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".txt": "text/plain",
  ".wav": "audio/wav",
  ".webm": "video/webm",
  ".webp": "image/webp",
  ".zip": "application/zip",
};

/** A prime period lines up with no buffer size, so a lost or repeated chunk changes the file's hash. */
const PERIOD = 251;
const PATTERN = Buffer.alloc(
  PERIOD * 1024,
  Uint8Array.from({ length: PERIOD }, (_, offset) => offset),
);

export function download(service: Service, { url }: RouteRequest): Reply {
  return fileReply(findOutput(service, url.pathname));
}

export function downloadPresigned(service: Service, { url }: RouteRequest): Reply {
  if (!isSigned(service, url))
    return bytesReply(403, "application/xml", "<Error><Code>AccessDenied</Code></Error>");
  return fileReply(findPresigned(service, url.pathname));
}

function fileReply(file: ReturnType<typeof findOutput>): Reply {
  if (!file) return typicalProblem(404);
  const { name, content } = file;
  const mediaType = MEDIA_TYPES[extname(name).toLowerCase()] ?? "application/octet-stream";
  if (typeof content === "string" || content instanceof Uint8Array)
    return bytesReply(200, mediaType, content);
  return {
    status: 200,
    headers: { "content-type": mediaType, "content-length": String(content.size) },
    body: (half) => generate(half ? Math.floor(content.size / 2) : content.size),
  };
}

function* generate(size: number): Generator<Uint8Array> {
  for (let left = size; left > 0; left -= PATTERN.length) yield PATTERN.subarray(0, left);
}
