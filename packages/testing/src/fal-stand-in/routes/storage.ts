import { createHash, randomUUID } from "node:crypto";
import { fileReply } from "../../server/file-reply.js";
import { emptyReply, type Reply } from "../../server/reply.js";
import type { RouteRequest } from "../../server/route-request.js";
import { jsonReply, typicalProblem } from "../problems.js";
import type { Service, UploadSlot } from "../service.js";

export function initiateUpload(service: Service, { url, body }: RouteRequest): Reply {
  if (!service.hasCredit) return typicalProblem(403);
  const { file_name: name, content_type: contentType } = Object(body);
  if (typeof name !== "string" || typeof contentType !== "string")
    return jsonReply(422, { detail: "file_name and content_type are required." });
  const [id, signature] = [randomUUID(), randomUUID()];
  service.slots.set(id, {
    name,
    contentType,
    signature,
    isMultipart: url.pathname.endsWith("-multipart"),
    parts: new Map(),
  });
  return jsonReply(200, {
    upload_url: `${service.storageOrigin}/uploads/${id}?signature=${signature}`,
    file_url: service.origin + pathOf(id, name),
  });
}

/** Takes a whole file, or with a number at the end of the path one part of it. */
export function putBytes(service: Service, request: RouteRequest): Reply {
  const [id = "", part] = request.target.split("/");
  const slot = slotOf(service, id, request);
  if (!slot || slot.isMultipart !== (part !== undefined)) return typicalProblem(404);
  if (part === undefined) return store(service, id, slot, [request.bytes]);
  slot.parts.set(Number(part), request.bytes);
  return jsonReply(200, { partNumber: Number(part), etag: sha256(request.bytes) });
}

export function completeUpload(service: Service, request: RouteRequest): Reply {
  const slot = slotOf(service, request.target, request);
  if (!slot?.isMultipart) return typicalProblem(404);
  const { parts: listed } = Object(request.body);
  const parts = (Array.isArray(listed) ? listed : []).flatMap(({ partNumber, etag }) => {
    const bytes = slot.parts.get(partNumber);
    return bytes && sha256(bytes) === etag ? [bytes] : [];
  });
  if (parts.length === 0 || parts.length !== listed.length)
    return jsonReply(400, { detail: "The parts are not those that were sent." });
  return store(service, request.target, slot, parts);
}

export function download({ files }: Service, { url }: RouteRequest): Reply {
  const file = files.get(url.pathname);
  return file ? fileReply(file.name, file.content) : typicalProblem(404);
}

function slotOf({ slots }: Service, id: string, { url }: RouteRequest): UploadSlot | undefined {
  const slot = slots.get(id);
  return slot?.signature === url.searchParams.get("signature") ? slot : undefined;
}

/** A client may send the same bytes again after a lost reply, which makes no second upload. */
function store(
  { origin, files, uploads }: Service,
  id: string,
  { name, contentType }: UploadSlot,
  parts: Buffer[],
): Reply {
  const [path, content] = [pathOf(id, name), Buffer.concat(parts)];
  if (!files.has(path))
    uploads.push({
      url: origin + path,
      name,
      contentType,
      size: content.length,
      sha256: sha256(content),
      parts: parts.length,
    });
  files.set(path, { name, content });
  return emptyReply(200);
}

function pathOf(id: string, name: string): string {
  return `/files/${id}/${encodeURIComponent(name)}`;
}

function sha256(bytes: Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}
