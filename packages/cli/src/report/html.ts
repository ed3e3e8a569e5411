import { withoutHashes } from "@replicate-agent/engine";
import { printable } from "../output/safe-text.js";

/** Markup that is safe to insert. Only `html` builds it from values, so plain text is never mistaken for markup. */
export class Html {
  constructor(readonly source: string) {}
}

type Content = Html | string | number | false | undefined | readonly Content[];

/** A template that escapes every text put into it. Attribute values must be in double quotes. */
export function html(parts: TemplateStringsArray, ...contents: Content[]): Html {
  return new Html(parts.map((part, at) => part.replaceAll(/\n\s*/g, " ") + sourceOf(contents[at])).join(""));
}

function sourceOf(content: Content): string {
  if (content instanceof Html) return content.source;
  if (Array.isArray(content)) return content.map(sourceOf).join("");
  if (content === undefined || content === false) return "";
  return withoutHashes(printable(String(content))).replaceAll(
    /[&<>"']/g,
    (sign) => `&#${sign.charCodeAt(0)};`,
  );
}
