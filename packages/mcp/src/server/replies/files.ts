import { readFile } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { pathToFileURL } from "node:url";
import {
  type ContentBlock,
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  ResourceNotFoundError,
} from "@modelcontextprotocol/server";
import {
  compact,
  type FileValue,
  fileDetails,
  filesIn,
  isFile,
  isIntact,
  mapLeaves,
  type RunStore,
} from "@replicate-agent/engine";
import { imageDimensionsFromData } from "image-dimensions";
import { storedCall } from "../calls/outcome.js";

/** The picture formats that model APIs accept. */
const PICTURE = /^image\/(png|jpeg|gif|webp)$/;
/** The limit on the total size of a reply's pictures, before Base64 adds a third. */
const MAX_INLINE_BYTES = 600_000;
/**
 * A model's API refuses a conversation with many pictures if one exceeds this size, and so every later turn fails too.
 */
const MAX_SIDE_PIXELS = 2000;
const MAX_PICTURES = 20;
/** The SDK's stdio clients drop the connection at a message of 10 MB. */
const MAX_READ_BYTES = 7_000_000;

/** The files in a value, each once. */
export function distinctFiles(value: unknown): FileValue[] {
  return [...new Map(filesIn(value).map((file) => [file.path, file])).values()];
}

export function linkTo(file: FileValue): ContentBlock {
  const { path, mediaType: mimeType } = file;
  return {
    type: "resource_link",
    uri: uriOf(file),
    name: basename(path),
    mimeType,
    size: fileDetails(file).bytes,
  };
}

/** A link to each file, and as many of the pictures as are small enough and fit in `replyBytes` as Base64. */
export async function contentFor(files: readonly FileValue[], replyBytes: number): Promise<ContentBlock[]> {
  const blocks: ContentBlock[] = [];
  let room = Math.min(MAX_INLINE_BYTES, replyBytes * 0.75);
  let pictures = 0;
  for (const file of files) {
    blocks.push(linkTo(file));
    const picture = pictures < MAX_PICTURES && fileDetails(file).bytes <= room && (await inlinePicture(file));
    if (!picture) continue;
    room -= picture.length;
    pictures += 1;
    blocks.push({ type: "image", data: picture.toString("base64"), mimeType: file.mediaType });
  }
  return blocks;
}

/** The bytes of a picture that a model can be shown. One whose size cannot be read is only linked. */
async function inlinePicture(file: FileValue): Promise<Buffer | undefined> {
  if (!PICTURE.test(file.mediaType) || !(await isIntact(file))) return undefined;
  try {
    const bytes = await readFile(file.path);
    const size = imageDimensionsFromData(new Uint8Array(bytes));
    return size && Math.max(size.width, size.height) <= MAX_SIDE_PIXELS ? bytes : undefined;
  } catch {
    return undefined;
  }
}

/** `value` as JSON. A file has a `url` for as long as its provider serves it, which another call can be given. */
export function withLinks(value: unknown): unknown {
  return mapLeaves(value, (leaf) => {
    if (!isFile(leaf)) return leaf;
    const { bytes, remote } = fileDetails(leaf);
    const url = remote && remote.expiresAt > Date.now() ? remote.url : undefined;
    return compact({ ...leaf, bytes, uri: uriOf(leaf), url });
  });
}

/** Serves only what a reply has linked to: a file that a client's run made and gave as output. */
export async function readResultFile(store: RunStore, uri: string): Promise<ReadResourceResult> {
  const run = await storedCall(store, basename(dirname(uri))).catch(() => undefined);
  const file = filesIn(run?.value).find((candidate) => uriOf(candidate) === uri);
  if (!file || !(await isIntact(file))) throw new ResourceNotFoundError(uri);
  if (fileDetails(file).bytes > MAX_READ_BYTES)
    throw new ProtocolError(
      ProtocolErrorCode.InvalidParams,
      `The file is too large to send. It is at ${file.path}.`,
    );
  return { contents: [{ uri, mimeType: file.mediaType, blob: await readFile(file.path, "base64") }] };
}

function uriOf({ path }: FileValue): string {
  return pathToFileURL(path).href;
}
