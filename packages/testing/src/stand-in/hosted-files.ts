import type { FileContent } from "../server/file-reply.js";
import type { Prediction } from "./prediction.js";
import type { Service } from "./service.js";

const OUTPUT_PATH = /^\/delivery\/(\w+)\/(\d+)\/([^/]+)$/;
const UPLOAD_PATH = /^\/v1\/files\/(\w+)$/;

/** Returns the file's URL. Its position is part of it, so that two files may share a name. */
export function hostOutput(
  origin: string,
  prediction: Prediction,
  name: string,
  content: FileContent,
): string {
  const position = prediction.files.length;
  prediction.files.push({ name, content });
  return `${origin}/delivery/${prediction.record.id}/${position}/${encodeURIComponent(name)}`;
}

export function findOutput(service: Service, path: string): Prediction["files"][number] | undefined {
  const [, id = "", position, name] = OUTPUT_PATH.exec(path) ?? [];
  const prediction = service.predictions.get(id);
  const file = prediction?.dataRemoved ? undefined : prediction?.files[Number(position)];
  return file && encodeURIComponent(file.name) === name ? file : undefined;
}

/** Whether the text is a file URL of this server with nothing behind it. Other hosts are never asked. */
export function isDeadFileUrl(service: Service, text: string): boolean {
  if (!text.startsWith(`${service.origin}/`) || /\s/.test(text)) return false;
  const path = new URL(text).pathname;
  if (path.startsWith("/delivery/")) return !findOutput(service, path);
  return path.startsWith("/v1/files/") && !service.uploads.get(UPLOAD_PATH.exec(path)?.[1] ?? "");
}
