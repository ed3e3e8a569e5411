import { readFile } from "node:fs/promises";
import { type FileValue, InputError, isFile, messageOf } from "@replicate-agent/core";
import type { Binary } from "./spec.js";

/** What the engine gives for a file input: a file, or a URL that it passes on as it is. */
export type FileInput = FileValue | string;

export interface Content {
  readonly mediaType: string;
  readonly data: Uint8Array;
}

/** Reads a file or a data URI, and gives any other URL back. `types` are the top-level media types that the input takes. */
export async function readInput(
  name: string,
  value: FileInput,
  types: readonly string[],
): Promise<Content | URL> {
  if (!isFile(value) && /^https?:\/\//i.test(value) && URL.canParse(value)) return new URL(value);
  const content = await contentOf(name, value);
  if (types.some((type) => content.mediaType.startsWith(`${type}/`))) return content;
  throw new InputError(
    `Input "${name}" must be of type ${types.join(" or ")}, but it is ${content.mediaType}.`,
    {
      code: "type_mismatch",
    },
  );
}

export function cannotFetch(name: string, model: string): InputError {
  return new InputError(`${model} cannot fetch the URL in input "${name}". Give it a file.`, {
    code: "type_mismatch",
  });
}

export function bytesOf(data: Binary): Uint8Array {
  return typeof data === "string" ? Buffer.from(data, "base64") : data;
}

async function contentOf(name: string, value: FileInput): Promise<Content> {
  if (isFile(value)) {
    const data = await readFile(value.path).catch((error) => {
      throw new InputError(`Input "${name}" cannot be read: ${messageOf(error)}`, { code: "file_changed" });
    });
    return { mediaType: value.mediaType, data };
  }
  const [header, mediaType] = /^data:([^;,]+)[^,]*;base64,/i.exec(value) ?? [];
  if (header && mediaType) return { mediaType, data: bytesOf(value.slice(header.length)) };
  throw new InputError(`Input "${name}" must be a file, an HTTP URL or a base64 data URI.`, {
    code: "type_mismatch",
  });
}
