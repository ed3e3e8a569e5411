import { hash } from "node:crypto";
import { createReadStream } from "node:fs";
import { text } from "node:stream/consumers";
import { PIECE_LENGTH } from "../output/json-pieces.js";
import { Html, html } from "./html.js";
import { STYLES } from "./styles.js";

const GENERATOR = '<meta name="generator" content="replicate-agent">';

const LABELS: Readonly<Record<string, string>> = { succeeded: "done", pending: "not run" };

export interface PageOptions {
  readonly script?: string;
  /** Identifies what the page was made from, for `isReport`. */
  readonly digest?: string;
}

/**
 * A whole document, in pieces, since a large run does not fit in one string. Its policy lets it load local media and
 * nothing else, and run no script but its own.
 */
export function* page(
  title: string,
  body: Iterable<Html>,
  { script, digest }: PageOptions = {},
): Generator<string> {
  const scripts = script === undefined ? "'none'" : `'sha256-${hash("sha256", script, "base64")}'`;
  const media = "data: file: 'self'";
  const policy = `default-src 'none'; img-src ${media}; media-src ${media}; style-src 'unsafe-inline'; script-src ${scripts}; base-uri 'none'; form-action 'none'`;
  let piece =
    html`<!doctype html><html lang="en"><head><meta charset="utf-8">${new Html(GENERATOR + digestTag(digest))}
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title}</title><style>${new Html(STYLES)}</style></head>
    <body><main>`.source;
  for (const { source } of body) {
    piece += source;
    if (piece.length < PIECE_LENGTH) continue;
    yield piece;
    piece = "";
  }
  yield `${piece}</main>${script === undefined ? "" : `<script>${script}</script>`}</body></html>`;
}

/** Whether a file is a report and, if there is a `digest`, one that was made with it. */
export async function isReport(path: string, digest?: string): Promise<boolean> {
  const head = await text(createReadStream(path, { end: 1000 })).catch(() => "");
  return head.includes(GENERATOR + digestTag(digest));
}

function digestTag(digest: string | undefined): string {
  return digest === undefined ? "" : html`<meta name="digest" content="${digest}">`.source;
}

export function labelOf(status: string): string {
  return LABELS[status] ?? status;
}

/** A status is always in words as well as in colour. */
export function badge(status: string): Html {
  return html`<span class="badge ${status}">${labelOf(status)}</span>`;
}

export function figures(entries: Readonly<Record<string, string | number | false>>): Html {
  const shown = Object.entries(entries).filter(([, value]) => value !== false);
  return html`<dl class="figures">${shown.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}

export function offlineNote(offline: boolean): Html | false {
  return offline && html`<p class="note">Offline: outputs are placeholders, and costs are forecasts.</p>`;
}
