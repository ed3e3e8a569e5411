import { InputError } from "@replicate-agent/core";
import { lineAt, readBytes } from "@replicate-agent/core/internal";

const MAX_FILE_BYTES: number = 10_000_000;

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
