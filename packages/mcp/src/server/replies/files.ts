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
import { storedCall } from "../calls/outcome.js";

/** The kinds that model APIs take. */
const PICTURE = /^image\/(png|jpeg|gif|webp)$/;
/** For all of a reply's pictures. Base64 adds a third, and some clients refuse a reply of 1 MB. */
const MAX_INLINE_BYTES = 600_000;
/** The SDK's stdio clients drop the connection at a message of 10 MB. */
const MAX_READ_BYTES = 7_000_000;

/** A link to each file, and as many of the pictures as are small enough. */
export async function contentFor(files: readonly FileValue[]): Promise<ContentBlock[]> {
  const blocks: ContentBlock[] = [];
  let room = MAX_INLINE_BYTES;
  for (const [uri, file] of new Map(files.map((each) => [uriOf(each), each]))) {
    const { path, mediaType: mimeType } = file;
    const { bytes: size } = fileDetails(file);
    blocks.push({ type: "resource_link", uri, name: basename(path), mimeType, size });
    const data =
      PICTURE.test(mimeType) &&
      size <= room &&
      (await isIntact(file)) &&
      (await readFile(path, "base64").catch(() => undefined));
    if (!data) continue;
    room -= size;
    blocks.push({ type: "image", data, mimeType });
  }
  return blocks;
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
