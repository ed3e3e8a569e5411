import { isRecord, setOwn } from "@replicate-agent/engine";
import { isText, toData } from "@replicate-agent/engine/internal";
import { refusal } from "../problems.js";
import type { Service } from "../service.js";

/**
 * Replaces each reference to one of the store's files with that file. A reference is the file's URL, with or without
 * this server's origin, or the object that a reply gave for the file.
 */
export async function withFiles(
  { files, basePath }: Service,
  value: unknown,
  requestUrl: string,
): Promise<unknown> {
  const { host } = new URL(requestUrl);
  const hashIn = (url: unknown): string | undefined => {
    const [, ownHost = host, path, sha256] =
      (isText(url) && /^(?:https?:\/\/([^/]+))?(\/.*)\/files\/([\da-f]{64})(?:\?.*)?$/.exec(url)) || [];
    return ownHost === host && path === basePath ? sha256 : undefined;
  };

  const resolve = async (node: unknown): Promise<unknown> => {
    const sha256 = hashIn(isRecord(node) && "sha256" in node ? node.url : node);
    if (sha256 !== undefined) {
      const file = await files.find(sha256);
      if (file) return file;
      throw refusal(
        "unknown_file",
        `This server has no file ${sha256}. Upload it with POST ${basePath}/files.`,
      );
    }
    if (!Array.isArray(node) && !isRecord(node)) return node;
    const copy = Array.isArray(node) ? [] : {};
    for (const [key, child] of Object.entries(node)) setOwn(copy, key, await resolve(child));
    return copy;
  };
  return value === undefined ? undefined : resolve(toData(value, "The input"));
}
