import { createHash, randomBytes } from "node:crypto";
import { timestamp } from "../../server/clock.js";
import { isObject, parseJson } from "../../server/json.js";
import { emptyReply, jsonReply, type Reply } from "../../server/reply.js";
import type { RouteRequest } from "../../server/route-request.js";
import { problem, typicalProblem } from "../problems.js";
import type { Service } from "../service.js";
import { UPLOAD_LIMIT_BYTES, type Upload } from "../uploads.js";

const LIFETIME_MS = 24 * 60 * 60 * 1000;
const MAX_NAME_BYTES = 255;

export async function uploadFile(service: Service, { bytes, headers }: RouteRequest): Promise<Reply> {
  const form = await new Response(bytes, { headers: { "content-type": headers["content-type"] ?? "" } })
    .formData()
    .catch(() => undefined);
  const content = form?.get("content");
  if (!content || typeof content === "string") {
    return problem(400, "The body must be a multipart form with a file in `content`.");
  }
  if (content.size >= UPLOAD_LIMIT_BYTES) return typicalProblem(413);
  if (Buffer.byteLength(content.name) > MAX_NAME_BYTES) return problem(400, "The file name is too long.");
  const metadata = parseJson(await new Response(form?.get("metadata") ?? "{}").text());
  if (!isObject(metadata)) return problem(400, "`metadata` must be a JSON object.");

  const id = randomBytes(16).toString("hex");
  const record = {
    id,
    url: `${service.origin}/v1/files/${id}`,
    name: content.name,
    contentType: content.type || "application/octet-stream",
    size: content.size,
    sha256: createHash("sha256")
      .update(Buffer.from(await content.arrayBuffer()))
      .digest("hex"),
  };
  const upload = { record, metadata, createdAt: service.clock.now() };
  service.uploads.add(upload);
  return jsonReply(201, fileJson(upload));
}

/** Answers with the file's description, never with its bytes. */
export function getFile({ uploads }: Service, { target }: RouteRequest): Reply {
  const upload = uploads.get(target);
  return upload ? jsonReply(200, fileJson(upload)) : typicalProblem(404);
}

export function deleteFile({ uploads }: Service, { target }: RouteRequest): Reply {
  return uploads.delete(target) ? emptyReply(204) : typicalProblem(404);
}

function fileJson({ record, metadata, createdAt }: Upload): object {
  return {
    id: record.id,
    name: record.name,
    content_type: record.contentType,
    size: record.size,
    checksums: { sha256: record.sha256 },
    metadata,
    created_at: timestamp(createdAt),
    expires_at: timestamp(createdAt + LIFETIME_MS),
    urls: { get: record.url },
  };
}
