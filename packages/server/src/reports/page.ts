import { hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";

const GENERATOR = '<meta name="generator" content="replicate-agent">';

/** A part of a report's data, under the name by which the page asks for it. */
export type Part = readonly [name: string, value: unknown];

/**
 * Gives a whole report in pieces, since a large one does not fit in one string. It is the studio's own script and
 * styles, with the data beside them. Its policy lets it load local media and nothing else, and run no other script.
 *
 * @param digest Identifies what the page was made from, for `isReport`.
 */
export async function reportPage(
  pages: string,
  parts: Iterable<Part>,
  digest?: string,
): Promise<Iterable<string>> {
  const [code, styles] = await Promise.all(
    ["studio.js", "studio.css"].map((name) => readFile(join(pages, name), "utf8")),
  );
  // These would end the script's element early, or change how its end is found.
  const script = (code as string).replaceAll(/<(?=\/?script|!--)/gi, "\\x3C");
  const media = "data: file: 'self'";
  const policy = `default-src 'none'; img-src ${media}; media-src ${media}; style-src 'unsafe-inline'; script-src 'sha256-${hash("sha256", script, "base64")}'; base-uri 'none'; form-action 'none'`;

  function* pieces(): Generator<string> {
    yield `<!doctype html><html lang="en"><head><meta charset="utf-8">${tagsOf(digest)}
<meta http-equiv="Content-Security-Policy" content="${policy}"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Report</title><link rel="icon" href="data:,"><style>${styles}</style></head>
<body><div id="studio"></div><noscript>This report needs JavaScript.</noscript>\n`;
    for (const [name, value] of parts)
      yield `<script type="application/json" data-part="${name}">${JSON.stringify(value).replaceAll("<", "\\u003c")}</script>\n`;
    yield `<script>${script}</script></body></html>\n`;
  }
  return pieces();
}

/** Whether a file is a report and, if there is a `digest`, one that was made with it. */
export async function isReport(path: string, digest?: string): Promise<boolean> {
  const head = await text(createReadStream(path, { end: 1000 })).catch(() => "");
  return head.includes(tagsOf(digest));
}

function tagsOf(digest: string | undefined): string {
  return GENERATOR + (digest === undefined ? "" : `<meta name="digest" content="${digest}">`);
}
