import type { FileValue } from "@replicate-agent/core";

/**
 * The containers that ffmpeg may read. It tells a file's format by its bytes, and none of these can refer to another
 * file or to a URL, as a playlist does.
 */
const CONTAINERS = "mov,matroska,avi,mpegts,mpeg,flv,asf,gif,mp3,wav,w64,flac,ogg,aac,aiff,caf,amr,ac3";

/** The largest frame that is decoded. 8K video has 33 million pixels. */
export const MAX_FRAME_PIXELS = 36_000_000;

/** The arguments that open a file which a user or a model has supplied. */
export function inputOf({ path }: FileValue): string[] {
  return ["-protocol_whitelist", "file", "-format_whitelist", CONTAINERS, "-i", `file:${path}`];
}

/** The arguments that open a list which `Render.list` has written. */
export function inputOfList(name: string): string[] {
  const allowed = ["-protocol_whitelist", "file", "-format_whitelist", `concat,${CONTAINERS}`];
  return [...allowed, "-f", "concat", "-safe", "0", "-auto_convert", "0", "-i", name];
}
