import { isAscii, isUtf8 } from "node:buffer";
import { getBOMEncoding, legacyHookDecode, normalizeEncoding } from "@exodus/bytes/encoding.js";
import { InputError } from "@replicate-agent/core";
import { badRows, excerpt, lineAt } from "@replicate-agent/core/internal";
import { normalizeLineEndings, type ReadOptions } from "./table.js";

const ESCAPE = 0x1b;

/** Returns the standard name of an encoding, given any of its labels. */
export function encodingOfLabel(label: string): string {
  const encoding = normalizeEncoding(label);
  if (encoding && encoding !== "replacement") return encoding;
  throw new InputError(
    `"${label}" is not a known encoding. Name one such as windows-1252, windows-1251, gbk, big5, shift_jis or euc-kr.`,
    { code: "invalid_option" },
  );
}

/**
 * Decodes a text file. A Unicode file is read as Unicode whichever encoding is named, so that the same command still
 * works after the user saves the file again as UTF-8.
 */
export function decodeText(
  bytes: Buffer,
  { name, encoding: named, notice }: ReadOptions,
): { text: string; encoding: string } {
  // UTF-16 without a byte order mark and ISO-2022-JP can be valid UTF-8. Their zero and escape bytes identify them.
  const isPlainUtf8 = isUtf8(bytes) && !bytes.includes(0) && !(isAscii(bytes) && bytes.includes(ESCAPE));
  const encoding = getBOMEncoding(bytes) ?? (isPlainUtf8 ? "utf-8" : named);
  if (encoding !== named && named !== "utf-8" && !isAscii(bytes))
    notice(`${name} is ${encoding.toUpperCase()}, so it is read as that.`);
  const text = normalizeLineEndings(legacyHookDecode(bytes, encoding));
  // Garbled text is refused, because it would otherwise be sent to a paid model.
  const garbled = text.search(/[\0\uFFFD\x80-\x9f]/);
  if (garbled === -1) return { text, encoding };
  throw badRows(
    name,
    `this line is not readable as ${encoding.toUpperCase()}: ${JSON.stringify(cellAround(text, garbled))}. ` +
      "Save the file as UTF-8, or name its encoding with --encoding, such as windows-1252, gbk or shift_jis.",
    lineAt(text, garbled),
  );
}

/** Returns the text of the cell at `offset`. The other cells of the line are left out, since one may be a secret. */
function cellAround(text: string, offset: number): string {
  const separator = /[\n,;\t|"]/;
  const before = text.slice(Math.max(0, offset - 30), offset).split(separator);
  const after = text.slice(offset, offset + 100).split(separator);
  return excerpt(`${before.at(-1)}${after[0]}`, 60);
}
