import { existsSync, readFileSync } from "node:fs";
import { basename, relative, sep } from "node:path";
import { type FileValue, fileDetails } from "@replicate-agent/engine";
import { type Html, html } from "./html.js";

const MAX_EMBEDDED_BYTES = 40_000_000;

/** Gives the address at which a page finds a file, or nothing if the file has gone. */
export type Locate = (file: FileValue) => string | undefined;

export function urlOfPath(path: string): string {
  return path
    .split(sep)
    .flatMap((part) => part.split("/"))
    .map(encodeURIComponent)
    .join("/");
}

/** Locates files by their paths relative to a page in `dir`. */
export function linkedFrom(dir: string): Locate {
  return ({ path }) => (existsSync(path) ? urlOfPath(relative(dir, path)) : undefined);
}

/** Embeds files in the page up to a total size, so that the page can be shared by itself. Other files are linked. */
export function embedded(otherwise: Locate): Locate {
  let room = MAX_EMBEDDED_BYTES;
  return (file) => {
    const { bytes } = fileDetails(file);
    if (bytes > room || !existsSync(file.path)) return otherwise(file);
    room -= bytes;
    return `data:${file.mediaType};base64,${readFileSync(file.path, "base64")}`;
  };
}

export function isMedia({ mediaType }: FileValue): boolean {
  return /^(image|audio|video)\/[\w.+-]+$/.test(mediaType);
}

/** No file is ever a link or a frame: opened as a document, a model's SVG or HTML could run script. */
export function showFile(file: FileValue, locate: Locate, label: string): Html {
  const url = isMedia(file) ? locate(file) : undefined;
  if (url === undefined) {
    const note = existsSync(file.path) ? file.mediaType : "no longer there";
    return html`<span class="file">${basename(file.path)} (${note})</span>`;
  }
  if (file.mediaType.startsWith("image/")) return html`<img src="${url}" alt="${label}" loading="lazy">`;
  return file.mediaType.startsWith("audio/")
    ? html`<audio src="${url}" aria-label="${label}" controls preload="none"></audio>`
    : html`<video src="${url}" aria-label="${label}" controls preload="none"></video>`;
}
