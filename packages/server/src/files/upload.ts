import { Readable } from "node:stream";
import { finished } from "node:stream/promises";
import { Busboy } from "@fastify/busboy";
import type { FileValue } from "@replicate-agent/engine";
import { messageOf } from "@replicate-agent/engine";
import { isExpected } from "@replicate-agent/engine/internal";
import { limitedBody } from "../body.js";
import { refusal } from "../problems.js";
import type { StoredFiles } from "./stored-files.js";

/** curl gives this type to any body for which it is told none. */
const FORM_TYPE = /^application\/x-www-form-urlencoded\b/i;

/** Streams an upload into the store. It is either the whole body, or the one file of a form. */
export async function receiveFile(
  files: StoredFiles,
  request: Request,
  name: string | undefined,
  maxBytes: number,
): Promise<FileValue> {
  const type = request.headers.get("content-type") ?? "";
  const body = limitedBody(request, maxBytes, "An upload");
  if (!/^multipart\/form-data\b/i.test(type))
    return files.upload(notEmpty(body), { name, mediaType: FORM_TYPE.test(type) ? undefined : type });

  try {
    return await receiveForm(files, Readable.from(body), type);
  } catch (cause) {
    throw isExpected(cause)
      ? cause
      : refusal("invalid_request", `The form cannot be read: ${messageOf(cause)}`);
  }
}

async function receiveForm(files: StoredFiles, body: Readable, type: string): Promise<FileValue> {
  const form = new Busboy({ headers: { "content-type": type }, limits: { files: 1, fields: 0 } });
  const notOneFile = refusal("invalid_request", "A form must hold exactly one file.");
  let content: Readable | undefined;
  let saving: Promise<FileValue> | undefined;

  const failed = new Promise<never>((_, fail) => {
    body.on("error", fail);
    form.on("filesLimit", () => fail(notOneFile));
    form.on("file", (_field, stream, name, _encoding, mediaType) => {
      content = stream.on("error", fail);
      saving = files.upload(notEmpty(stream), { name, mediaType });
      saving.catch(fail);
    });
  });
  try {
    await Promise.race([finished(body.pipe(form)), failed]);
  } catch (error) {
    // This ends the saving, which then removes its partial file.
    content?.destroy(error as Error);
    throw error;
  }
  return saving ?? Promise.reject(notOneFile);
}

async function* notEmpty(content: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const piece of content) {
    bytes += piece.length;
    yield piece;
  }
  if (bytes === 0) throw refusal("invalid_request", "The file is empty.");
}
