import { createReadStream } from "node:fs";
import { InputError, messageOf } from "../errors.js";
import { megabytes } from "./text.js";

/** Reads the file `name`, or `source` if it is given. Reading stops with an error after `limit` bytes. */
export async function readBytes(
  name: string,
  limit: number,
  source?: AsyncIterable<Uint8Array>,
): Promise<Buffer> {
  const refuse = (reason: string, code: string, cause?: unknown): InputError =>
    new InputError(`${name}: ${reason}`, { code, cause });
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of source ?? createReadStream(name)) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit) break;
    }
  } catch (cause) {
    const missing = (cause as NodeJS.ErrnoException).code === "ENOENT";
    throw refuse(
      missing ? "there is no such file." : `cannot be read (${messageOf(cause)}).`,
      "unreadable_file",
      cause,
    );
  }
  if (size > limit) throw refuse(`it is larger than the limit of ${megabytes(limit)}.`, "too_large");
  return Buffer.concat(chunks);
}
