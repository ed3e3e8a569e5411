import type { FileValue } from "@replicate-agent/core";

/** What ffprobe has found in a clip or a sound. Times are seconds from the file's start. */
export interface Media {
  readonly file: FileValue;
  /** The timestamp in the file at which it starts. */
  readonly origin: number;
  readonly duration: number;
  readonly video: VideoStream | undefined;
  readonly audio: AudioStream | undefined;
  /** The index of its first stream of subtitles that are text. */
  readonly subtitles: number | undefined;
}

export type Clip = Media & { readonly video: VideoStream };
export type Sound = Media & { readonly audio: AudioStream };

export interface Stream {
  readonly index: number;
  readonly codec: string;
  /** Streams with the same signature can follow each other without being encoded again. */
  readonly signature: string;
  /** The time of its first packet. It is negative if that packet only prepares the decoder. */
  readonly start: number;
  readonly end: number;
  readonly packets: number;
  readonly longestPacket: number;
}

export interface VideoStream extends Stream {
  /** The size at which it is shown, after any rotation and stretching. */
  readonly width: number;
  readonly height: number;
  readonly fps: number;
  /** Whether browsers and phones play it as it is. */
  readonly isPlayable: boolean;
  /** Its colour matrix as ffmpeg names it. If it has none, this is what players assume for its size. */
  readonly matrix: string;
  readonly isRotated: boolean;
  readonly lastFrame: number;
  /** Each keyframe's time, and how many packets come before it. */
  readonly keyframes: readonly { readonly time: number; readonly packet: number }[];
}

export interface AudioStream extends Stream {
  readonly sampleRate: number;
  readonly channels: number;
  /** Whether its samples have more than 16 bits. */
  readonly isDeep: boolean;
}
