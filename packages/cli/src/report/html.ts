import { withoutHashes } from "@replicate-agent/engine";
import { printable } from "../output/safe-text.js";

/** Markup that is safe to insert. Only `html` builds it from values, so plain text is never mistaken for markup. */
export class Html {
  constructor(readonly source: string) {}
}

type Content = Html | string | number | false | undefined | readonly Content[];

/** The fixed parts of each template, without their indentation. */
const compacted = new WeakMap<TemplateStringsArray, readonly string[]>();

/** A template that escapes every text put into it. Attribute values must be in double quotes. */
export function html(template: TemplateStringsArray, ...contents: Content[]): Html {
  const parts = compacted.get(template) ?? template.map((part) => part.replaceAll(/\n\s*/g, " "));
  compacted.set(template, parts);
  return new Html(parts.reduce((source, part, at) => source + part + sourceOf(contents[at]), ""));
}

function sourceOf(content: Content): string {
  if (content instanceof Html) return content.source;
  if (Array.isArray(content)) return content.reduce((source, item) => source + sourceOf(item), "");
  if (content === undefined || content === false) return "";
  if (typeof content === "number") return String(content);
  return withoutHashes(printable(String(content))).replaceAll(
    /[&<>"']/g,
    (sign) => `&#${sign.charCodeAt(0)};`,
  );
}
