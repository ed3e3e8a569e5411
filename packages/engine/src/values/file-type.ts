import { extname } from "node:path";
import type { NewFile } from "@replicate-agent/core";
import mime from "mime";
import { UNKNOWN_MEDIA_TYPE } from "./local-file.js";

/** Servers send these media types when they do not know the real one. */
const VAGUE_TYPES = [UNKNOWN_MEDIA_TYPE, "binary/octet-stream", "application/binary"];

export interface FileType {
  /** The extension includes its dot. It is empty if the file has none. */
  readonly extension: string;
  readonly mediaType: string;
}

/** Finds a file's type from its declared type or its name, or else from the bytes at `path`. */
export async function typeOf({ name = "", mediaType }: NewFile, path: string): Promise<FileType> {
  const declared = mediaType?.split(";")[0]?.trim().toLowerCase();
  const suffix = extensionOf(name).slice(1);
  const known = [declared, mime.getType(suffix)].find((type) => type && !VAGUE_TYPES.includes(type));

  if (known)
    return {
      extension: extensionOf(`.file.${suffix || (mime.getExtension(known) ?? "")}`),
      mediaType: known,
    };

  const { fileTypeFromFile } = await import("file-type");
  const detected = await fileTypeFromFile(path).catch(() => undefined);
  // An unknown extension, such as `.safetensors`, says more than the container that the bytes show.
  const keepsSuffix = suffix !== "" && !/^(image|audio|video)\//.test(detected?.mime ?? "");
  return detected && !keepsSuffix
    ? { extension: `.${detected.ext}`, mediaType: detected.mime.split(";")[0] as string }
    : { extension: extensionOf(name), mediaType: UNKNOWN_MEDIA_TYPE };
}

/**
 * Gives a name's extension only if it is made of letters and digits, since it becomes part of a file name in the store.
 */
export function extensionOf(name: string): string {
  return /^\.[A-Za-z0-9]{1,12}$/.test(extname(name)) ? extname(name) : "";
}
