import { hash } from "node:crypto";
import { Html, html } from "./html.js";
import { STYLES } from "./styles.js";

const GENERATOR = '<meta name="generator" content="replicate-agent">';

const LABELS: Readonly<Record<string, string>> = { succeeded: "done", pending: "not run" };

/** A whole document. Its policy lets it load local media and nothing else, and run no script but its own. */
export function page(title: string, body: Html, script?: string): string {
  const scripts = script === undefined ? "'none'" : `'sha256-${hash("sha256", script, "base64")}'`;
  const media = "data: file: 'self'";
  const policy = `default-src 'none'; img-src ${media}; media-src ${media}; style-src 'unsafe-inline'; script-src ${scripts}; base-uri 'none'; form-action 'none'`;
  return html`<!doctype html><html lang="en"><head><meta charset="utf-8">${new Html(GENERATOR)}
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>${title}</title><style>${new Html(STYLES)}</style></head>
    <body><main>${body}</main>${script !== undefined && new Html(`<script>${script}</script>`)}</body></html>`
    .source;
}

export function isReport(document: string): boolean {
  return document.includes(GENERATOR);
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
