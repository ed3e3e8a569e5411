import { createReadStream } from "node:fs";
import { extname } from "node:path";
import type { FileValue } from "@replicate-agent/engine";
import { fileDetails } from "@replicate-agent/engine";
import parseRange from "range-parser";
import { problemOf, problemResponse, refusal } from "../problems.js";

/** The types that a browser only shows or plays. Any other, such as SVG or HTML, may hold a script. */
const INERT_TYPE = /^(image\/(png|jpeg|gif|webp|avif)|(audio|video)\/[\w.-]+)$/;
/** A sandboxed page has an origin of its own, runs no script, and loads nothing. */
const SANDBOX = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:";

/** A file is named by its content, so it never changes. */
export const CACHE_FOR_GOOD = "private, max-age=31536000, immutable";

/** Streams a file, or the range of it that the request asks for. */
export function fileResponse(file: FileValue, { headers: asked }: Request): Response {
  const { path, sha256 } = file;
  const { bytes } = fileDetails(file);
  // The type came from a model's host or an uploader.
  const type = /^[\w.+-]+\/[\w.+-]+$/.test(file.mediaType) ? file.mediaType : "application/octet-stream";
  const etag = `"${sha256}"`;
  const headers = new Headers({
    etag,
    "accept-ranges": "bytes",
    "cache-control": CACHE_FOR_GOOD,
    "content-disposition": `inline; filename="${sha256.slice(0, 16)}${extname(path).replaceAll(/[^\w.]/g, "")}"`,
    "content-type": type.startsWith("text/") ? `${type}; charset=utf-8` : type,
    ...(!INERT_TYPE.test(type) && { "content-security-policy": SANDBOX }),
  });
  if (asked.get("if-none-match") === etag) return new Response(null, { status: 304, headers });

  const ranges = asked.has("range") ? parseRange(bytes, asked.get("range") as string) : undefined;
  if (ranges === -1) {
    const problem = problemOf(refusal("bad_range", `The file has only ${bytes} bytes.`));
    return problemResponse(problem, { "content-range": `bytes */${bytes}` });
  }
  // A request that is malformed, or is for several ranges, gets the whole file, as HTTP allows.
  const range =
    typeof ranges === "object" && ranges.type === "bytes" && ranges.length === 1 ? ranges[0] : undefined;
  if (range) headers.set("content-range", `bytes ${range.start}-${range.end}/${bytes}`);
  headers.set("content-length", `${range ? range.end - range.start + 1 : bytes}`);
  return new Response(streamOf(path, range), { status: range ? 206 : 200, headers });
}

/** The file is opened only once the body is read, so a body that is dropped, as that of a HEAD request is, leaks nothing. */
function streamOf(
  path: string,
  range: { start: number; end: number } | undefined,
): ReadableStream<Uint8Array> {
  let pieces: AsyncIterator<Uint8Array> | undefined;
  return new ReadableStream(
    {
      async pull(controller) {
        pieces ??= createReadStream(path, range)[Symbol.asyncIterator]();
        const { done, value } = await pieces.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: async () => void (await pieces?.return?.()),
    },
    { highWaterMark: 0 },
  );
}
