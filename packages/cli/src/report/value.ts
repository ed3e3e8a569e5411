import { filesIn, isFile, isRecord } from "@replicate-agent/engine";
import { excerptOfValue } from "../output/format.js";
import { type Html, html } from "./html.js";
import { type Locate, showFile } from "./media.js";

const MAX_TEXT_LENGTH = 20_000;
const MAX_PARTS = 100;

/** Text as text, files as media, an object as a list of its keys, and other data as JSON. */
export function showValue(value: unknown, locate: Locate, label: string, depth: number = 0): Html {
  if (isFile(value)) return showFile(value, locate, label);
  const hasFiles = filesIn(value).length > 0;
  const parts = isRecord(value) || Array.isArray(value) ? Object.entries(value) : [];
  const rest = parts.length > MAX_PARTS && html`<p class="quiet">and ${parts.length - MAX_PARTS} more</p>`;
  const shown = parts.slice(0, MAX_PARTS);
  if (Array.isArray(value) && hasFiles)
    return html`<div class="gallery">${shown.map(([, item]) => showValue(item, locate, label, depth + 1))}</div>${rest}`;
  if (isRecord(value) && parts.length > 0 && (depth === 0 || hasFiles)) {
    const entries = shown.map(
      ([key, item]) => html`<dt>${key}</dt><dd>${showValue(item, locate, key, depth + 1)}</dd>`,
    );
    return html`<dl class="record">${entries}</dl>${rest}`;
  }
  const text = value === null ? "None" : excerptOfValue(value, MAX_TEXT_LENGTH);
  return html`<div class="${typeof value === "string" ? "text" : "text data"}">${text}</div>`;
}
