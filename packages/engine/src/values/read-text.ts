import { createReadStream } from "node:fs";
import { InputError, messageOf } from "@replicate-agent/core";
import { megabytes } from "./text.js";

export const MAX_FILE_BYTES: number = 10_000_000;

/** The bytes of a file or a stream, which is read no further than the limit. */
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

/** The text of a file or a stream: UTF-8, or UTF-16 with a byte order mark. Line ends become `\n`. */
export async function readText(name: string, source?: AsyncIterable<Uint8Array>): Promise<string> {
  const text = await readLenientText(name, source);
  // Garbled text would be sent to a paid model.
  const garbled = text.search(/[\0\uFFFD]/);
  if (garbled === -1) return text;
  throw new InputError(
    `${name}:${lineAt(text, garbled)}: this line is not valid UTF-8. Save the file as UTF-8.`,
    {
      code: "bad_encoding",
    },
  );
}

/** Like `readText`, but bytes that are not valid become U+FFFD, for the caller to judge. */
export async function readLenientText(name: string, source?: AsyncIterable<Uint8Array>): Promise<string> {
  const bytes = await readBytes(name, MAX_FILE_BYTES, source);
  const { legacyHookDecode } = await import("@exodus/bytes/encoding-lite.js");
  return legacyHookDecode(bytes).replaceAll(/\r\n?/g, "\n");
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}
