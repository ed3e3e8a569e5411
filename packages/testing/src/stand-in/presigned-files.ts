import { createHmac } from "node:crypto";
import type { FileContent } from "../server/file-reply.js";
import type { Prediction } from "./prediction.js";
import type { Service } from "./service.js";

const PRESIGNED_PATH = /^\/outputs\/(\w+)\/(\d+)$/;
const LIFETIME_SECONDS = 24 * 3600;

/** Returns the file's URL on the storage origin. The file has no name, so it is served with no useful media type. */
export function hostPresigned(service: Service, prediction: Prediction, content: FileContent): string {
  const position = prediction.files.length;
  prediction.files.push({ name: "", content });
  const url = new URL(`/outputs/${prediction.record.id}/${position}`, service.storageOrigin);
  url.searchParams.set("X-Amz-Date", new Date(service.clock.now()).toISOString().replace(/[-:]|\.\d+/g, ""));
  url.searchParams.set("X-Amz-Expires", String(LIFETIME_SECONDS));
  url.searchParams.set("X-Amz-Signature", signatureOf(service, url));
  return url.href;
}

export function isSigned(service: Service, url: URL): boolean {
  return url.searchParams.get("X-Amz-Signature") === signatureOf(service, url);
}

/** A presigned file lasts longer than its prediction's data, so it is still found after `expire()`. */
export function findPresigned(service: Service, path: string): Prediction["files"][number] | undefined {
  const [, id = "", position] = PRESIGNED_PATH.exec(path) ?? [];
  return service.predictions.get(id)?.files[Number(position)];
}

function signatureOf({ token }: Service, { pathname, searchParams }: URL): string {
  const signed = [pathname, searchParams.get("X-Amz-Date"), searchParams.get("X-Amz-Expires")];
  return createHmac("sha256", token).update(signed.join("\n")).digest("hex");
}
