import type { AudioStream, VideoStream } from "./media.js";

/** H.264 and AAC in an MP4 whose index comes first, which browsers and phones play as it downloads. */
export const H264: readonly string[] = [
  "-c:v",
  "libx264",
  "-preset",
  "veryfast",
  "-crf",
  "18",
  "-pix_fmt",
  "yuv420p",
];
export const AAC: readonly string[] = ["-c:a", "aac", "-b:a", "192k"];
export const MP4: readonly string[] = ["-movflags", "+faststart"];
export const MP3: readonly string[] = ["-c:a", "libmp3lame", "-q:a", "2"];

export const CLIP_SAMPLE_RATE = 48_000;

/** An encoder pads a sound by fewer seconds than this. If it outlasts the pictures by more, the last frame is held. */
export const PADDING = 0.07;

export interface SoundFormat {
  readonly extension: string;
  readonly args: readonly string[];
}

const COPIED_EXTENSIONS: Readonly<Record<string, string>> = {
  mp3: ".mp3",
  aac: ".m4a",
  opus: ".ogg",
  vorbis: ".ogg",
};

/** The format in which a part of a sound loses nothing: a common lossy stream is copied, and any other becomes WAV. */
export function formatOfPart({ codec, isDeep }: AudioStream): SoundFormat {
  const extension = COPIED_EXTENSIONS[codec];
  if (extension) return { extension, args: ["-c:a", "copy"] };
  const samples = /^pcm_(u8|[sf]\d+le)$/.test(codec) ? codec : isDeep ? "pcm_s24le" : "pcm_s16le";
  return { extension: ".wav", args: ["-c:a", samples] };
}

/** H.264 needs an even width and height. */
export function even(pixels: number): number {
  return Math.max(2, 2 * Math.floor(pixels / 2));
}

/** The filters that give a clip's frames square pixels and an even size. */
export function evenFrames({ width, height }: VideoStream): string {
  return `scale=${even(width)}:${even(height)},setsar=1`;
}

/** The arguments that put a clip's pictures into an MP4, with these filters. They are copied if nothing has to change. */
export function videoCodec(video: VideoStream, ...filters: string[]): string[] {
  if (filters.length === 0 && video.isPlayable) return ["-c:v", "copy"];
  return ["-vf", [evenFrames(video), ...filters].join(), ...H264];
}

/** The filters that give a sound this format, fill any gap at its start, and pad it with silence for ever. */
export function paddedSound(sampleRate: number, channels: number): string {
  return `aresample=${sampleRate}:async=1:first_pts=0,aformat=channel_layouts=${channels > 1 ? "stereo" : "mono"},apad`;
}
