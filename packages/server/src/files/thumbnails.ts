import type { FileValue } from "@replicate-agent/engine";
import { LRUCache } from "lru-cache";

/** The longer side of a thumbnail, which fills a card on a sharp screen. */
const PIXELS = 480;
const KEPT_BYTES = 64_000_000;
/** A drawing such as an SVG is left to the browser, which draws it safely. */
const PHOTO_TYPE = /^image\/(png|jpeg|webp|gif|avif|tiff)$/;

/** Makes small copies of pictures, and keeps the latest. */
export class Thumbnails {
  private readonly made = new LRUCache<string, Buffer, FileValue>({
    maxSize: KEPT_BYTES,
    sizeCalculation: ({ length }) => length,
    ignoreFetchAbort: true,
    async fetchMethod(_sha256, _stale, { context: { path } }) {
      const { default: sharp } = await import("sharp");
      return sharp(path)
        .autoOrient()
        .resize(PIXELS, PIXELS, { fit: "inside", withoutEnlargement: true })
        .webp({ effort: 2 })
        .toBuffer();
    },
  });

  /** Gives a WebP picture, or nothing if the file is not a picture that can be read. */
  async of(file: FileValue): Promise<Buffer | undefined> {
    return PHOTO_TYPE.test(file.mediaType)
      ? this.made.fetch(file.sha256, { context: file }).catch(() => undefined)
      : undefined;
  }
}
