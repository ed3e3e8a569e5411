import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type FileValue, fileDetails, messageOf, type ToolContext } from "@replicate-agent/core";
import type sharp from "sharp";
import type { Sharp } from "sharp";
import { onCore } from "../cores.js";
import { assertLocal, badFile, fileAt } from "../files.js";

export const MAX_PIXELS = 120_000_000;
const MAX_BYTES = 500_000_000;

const EXTENSIONS = { png: "png", jpeg: "jpg", webp: "webp", avif: "avif" } as const;
const QUALITY = 90;

export type Format = keyof typeof EXTENSIONS;

export interface Picture {
  readonly file: FileValue;
  /** Its size when it is upright. */
  readonly width: number;
  readonly height: number;
  readonly hasAlpha: boolean;
  /** Its own format if that can be written, and otherwise PNG. */
  readonly format: Format;
}

export async function loadSharp(): Promise<typeof sharp> {
  const { default: library } = await import("sharp");
  // Each picture is read once, so a cache would only hold memory.
  library.cache(false);
  return library;
}

/** Reads a picture's header, and refuses any other or too large a file. */
export async function inspectPicture(file: FileValue): Promise<Picture> {
  assertLocal(file);
  if (/^(audio|video)\//.test(file.mediaType)) throw badFile(file, "is a clip or a sound, not a picture");
  if (fileDetails(file).bytes > MAX_BYTES) throw badFile(file, `is larger than ${MAX_BYTES / 1e6} MB`);
  const library = await loadSharp();
  const { autoOrient, hasAlpha, format, compression } = await library(file.path, { limitInputPixels: false })
    .metadata()
    .catch(() => Promise.reject(badFile(file, "is damaged, or is not a picture")));

  const { width, height } = autoOrient;
  if (compression === "hevc")
    throw badFile(file, "is in the HEIC format, which cannot be read. Export it as JPEG");
  if (width * height > MAX_PIXELS)
    throw badFile(
      file,
      `is ${width} by ${height} pixels, and the limit is ${MAX_PIXELS / 1e6} million pixels`,
    );
  const own = format === "heif" ? "avif" : format;
  return { file, width, height, hasAlpha, format: own in EXTENSIONS ? (own as Format) : "png" };
}

/** Opens a picture upright. It is read from memory, where an SVG has no folder from which to include other files. */
export async function openPicture({ file }: Picture): Promise<Sharp> {
  const library = await loadSharp();
  return library(await readFile(file.path), {
    limitInputPixels: MAX_PIXELS,
    autoOrient: true,
    failOn: "error",
  });
}

/** Writes what `draw` makes of a picture. The result is in sRGB, and has no metadata, such as where a photo was taken. */
export function writePicture(
  context: ToolContext,
  source: Picture,
  format: Format,
  draw: (image: Sharp) => Sharp | Promise<Sharp>,
): Promise<FileValue> {
  return onCore(context, async () => {
    const image = await draw(await openPicture(source));
    const bytes = await decoding(
      source,
      image.toFormat(format, format === "png" ? {} : { quality: QUALITY }).toBuffer(),
    );
    const path = join(context.tempDir, `picture.${EXTENSIONS[format]}`);
    await context.writeFile(path, bytes);
    return fileAt(path);
  });
}

/** A picture whose header is whole shows its damage only when it is decoded. */
export function decoding<T>({ file }: Picture, work: Promise<T>): Promise<T> {
  return work.catch((error) => {
    const [reason] = messageOf(error).split("\n");
    throw badFile(
      file,
      /too large/.test(reason ?? "") ? `cannot be written: ${reason}` : "is damaged or cut short",
    );
  });
}
