// Text from a model, a provider, a file or a user passes through here on its way to any output.

const ESCAPE_SEQUENCE = new RegExp(
  [
    // Colours and cursor movements, including a sequence that is cut off by the end of the text.
    String.raw`(?:\x1b\[|\x9b)[0-?]*[ -/]*(?:[@-~]|$)`,
    // Titles, links and other strings for the terminal, up to their terminator.
    String.raw`(?:\x1b[\]PX^_]|[\x90\x98\x9d-\x9f])\P{Cc}*(?:\x07|\x1b\\|\x9c)`,
    String.raw`\x1b[ -/]*[0-~]`,
  ].join("|"),
  "gu",
);

/** C0 and C1 controls other than newline and tab, and the characters that reorder text. */
const CONTROL = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Anything shorter is not a token, and hiding it would garble ordinary words. */
const MIN_TOKEN_LENGTH = 8;

/** Removes the API token, and every escape sequence or control character that a terminal would act on. */
export function printable(text: string): string {
  return withoutToken(text.replaceAll(ESCAPE_SEQUENCE, "").replaceAll(CONTROL, ""));
}

export function oneLine(text: string): string {
  return printable(text)
    .replaceAll(/[\n\t]+/g, " ")
    .trim();
}

/** JSON without the token. Control characters are kept, as escapes. */
export function printableJson(value: unknown, indent?: number): string {
  const escaped = (character: string): string =>
    `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return withoutToken(JSON.stringify(value, undefined, indent)).replaceAll(CONTROL, escaped);
}

export function withoutToken(text: string): string {
  // Reading the environment is slow, and a report has very many short texts.
  if (text.length < MIN_TOKEN_LENGTH) return text;
  const token = process.env.REPLICATE_API_TOKEN?.trim() ?? "";
  return token.length < MIN_TOKEN_LENGTH ? text : text.replaceAll(token, "[token]");
}
