import { isAscii, isUtf8 } from "node:buffer";
import { getBOMEncoding, legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import { InputError } from "@replicate-agent/core";
import { badRows, excerpt, lineAt } from "@replicate-agent/core/internal";
import { type Reading, withPlainLineEnds } from "./table.js";

const ESCAPE = 0x1b;

/** The standard name of an encoding, from any of its labels. */
export function encodingNamed(label: string): string {
  const encoding = normalizeEncoding(label);
  if (encoding && encoding !== "replacement") return encoding;
  throw new InputError(
    `"${label}" is not a known encoding. Name one such as windows-1252, windows-1251, gbk, big5, shift_jis or euc-kr.`,
    { code: "invalid_option" },
  );
}

/** A file that is Unicode is read as that, so that one which is saved again as UTF-8 needs no change to the command. */
export function decodeRows(
  bytes: Buffer,
  { name, encoding: named, notice }: Reading,
): { text: string; encoding: string } {
  // UTF-16 without a byte order mark and ISO-2022-JP can pass for UTF-8, but for their zeros and escapes.
  const isPlainUtf8 = isUtf8(bytes) && !bytes.includes(0) && !(isAscii(bytes) && bytes.includes(ESCAPE));
  const encoding = getBOMEncoding(bytes) ?? (isPlainUtf8 ? "utf-8" : named);
  if (encoding !== named && named !== "utf-8" && !isAscii(bytes))
    notice(`${name} is ${encoding.toUpperCase()}, so it is read as that.`);
  const text = withPlainLineEnds(legacyHookDecode(bytes, encoding));
  // Garbled text would be sent to a paid model.
  const garbled = text.search(/[\0\uFFFD\x80-\x9f]/);
  if (garbled === -1) return { text, encoding };
  throw badRows(
    name,
    `this line is not readable as ${encoding.toUpperCase()}: ${JSON.stringify(cellAround(text, garbled))}. ` +
      "Save the file as UTF-8, or name its encoding with --encoding, such as windows-1252, gbk or shift_jis.",
    lineAt(text, garbled),
  );
}

/** The other cells of the line are not shown, since one of them may be a secret. */
function cellAround(text: string, offset: number): string {
  const separator = /[\n,;\t|"]/;
  const before = text.slice(Math.max(0, offset - 30), offset).split(separator);
  const after = text.slice(offset, offset + 100).split(separator);
  return excerpt(`${before.at(-1)}${after[0]}`, 60);
}
