import type { FileValue } from "@replicate-agent/core";
import type { Clip } from "./media.js";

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

/**
 * The arguments that open a clip a little before a time, and keep its own timestamps. In some containers a seek lands
 * between keyframes, and nothing can be decoded until the next, so this aims before the keyframe that is needed.
 */
export function inputBefore(
  { file, video }: Clip,
  time: number,
): { readonly args: string[]; readonly from: number } {
  const keyframe = video.keyframes.findLast((each) => each.time <= time)?.time ?? 0;
  const from = Math.max(0, keyframe - 1);
  return { args: ["-copyts", ...(from > 0 ? ["-ss", from.toFixed(6)] : []), ...inputOf(file)], from };
}

/** The arguments that open a list which `Render.list` has written. */
export function inputOfList(name: string): string[] {
  const allowed = ["-protocol_whitelist", "file", "-format_whitelist", `concat,${CONTAINERS}`];
  return [...allowed, "-f", "concat", "-safe", "0", "-auto_convert", "0", "-i", name];
}
