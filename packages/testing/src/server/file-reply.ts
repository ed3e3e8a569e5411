import { extname } from "node:path";
import { bytesReply, type Reply } from "./reply.js";

/** `{ size }` is generated while it is sent, so it needs no memory. Its byte at offset `i` is `i % 251`. */
export type FileContent = Uint8Array | string | { size: number };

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

export function mediaTypeOf(name: string): string {
  return MEDIA_TYPES[extname(name).toLowerCase()] ?? "application/octet-stream";
}

export function fileReply(name: string, content: FileContent): Reply {
  const mediaType = mediaTypeOf(name);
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
