import { even, H264, PADDING } from "../ffmpeg/formats.js";
import { inputOf, inputOfList } from "../ffmpeg/inputs.js";
import type { Clip, VideoStream } from "../ffmpeg/media.js";
import type { ListEntry, Render } from "../ffmpeg/render.js";
import type { Track } from "./subtitle-track.js";
import { areAlike, lengthOfPiece, type Piece, sourcesOf } from "./timeline.js";

export type FrameFormat = Pick<VideoStream, "width" | "height" | "fps"> & {
  /** Whether the clips have different colour matrices, so that all are converted to BT.709. */
  readonly mixesMatrices: boolean;
};

const BT709 = ["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709"];

const MAX_FPS = 60;

export function lengthOfClip({ video, duration }: Clip): number {
  return duration > video.end + PADDING ? duration : video.end;
}

export function canCopyPictures(clips: readonly Clip[]): boolean {
  const isPlain = (clip: Clip): boolean => {
    const { isPlayable, isRotated, start, end } = clip.video;
    return isPlayable && !isRotated && Math.abs(start) < 0.001 && lengthOfClip(clip) === end;
  };
  return areAlike(clips.map(({ video }) => video)) && clips.every(isPlain);
}

/** The size of the first clip, and the highest frame rate of any. */
export function commonFormat(clips: readonly Clip[]): FrameFormat {
  const { width, height } = (clips[0] as Clip).video;
  const fps = Math.min(MAX_FPS, Math.max(1, ...clips.map(({ video }) => video.fps)));
  return {
    width: even(width),
    height: even(height),
    fps,
    mixesMatrices: new Set(clips.map(({ video }) => video.matrix)).size > 1,
  };
}

/** Gives the joined pictures as the first input of a command. Without a `format`, they are copied. */
export async function joinPictures(
  render: Render,
  pieces: readonly Piece<Clip>[],
  format: FrameFormat | undefined,
): Promise<Track> {
  const entryOf = async (piece: Piece<Clip>, at: number): Promise<ListEntry> => ({
    path: format ? await encodePiece(render, piece, format, `pictures-${at}.mp4`) : piece.source.file.path,
    duration: lengthOfPiece(piece),
  });
  const list = await render.list("pictures.txt", await Promise.all(pieces.map(entryOf)));
  const index = format ? 0 : pieces[0]?.source.video.index;
  // Without -copyts, the pictures would be delayed by the packet that comes before the first sound.
  return { input: ["-copyts", ...inputOfList(list)], output: ["-map", `0:${index}`, "-c:v", "copy"] };
}

async function encodePiece(
  render: Render,
  piece: Piece<Clip>,
  format: FrameFormat,
  output: string,
): Promise<string> {
  const { source, from, to, fade } = piece;
  const { fps } = format;
  const seconds = lengthOfPiece(piece);
  const frames = (time: number): number => Math.round(time * fps);
  const framesOf = (input: number, { video }: Clip, start: number, end: number): string =>
    [
      `[${input}:${video.index}]fps=${fps}:start_time=0`,
      fitted(video, format),
      "tpad=stop_mode=clone:stop=-1",
      `trim=start_frame=${frames(start)}:end_frame=${frames(end)},setpts=PTS-STARTPTS,fps=${fps}:eof_action=pass`,
    ].join();

  const own = framesOf(0, source, from, to);
  const graph = fade
    ? `${own}[own];${framesOf(1, fade.into, 0, fade.seconds + 1)}[next];[own][next]xfade=duration=${fade.seconds.toFixed(6)}:offset=${Math.max(0, seconds - fade.seconds).toFixed(6)}`
    : own;
  const sources = sourcesOf(piece).map(({ file }) => file);
  const args = [
    ...sources.flatMap(inputOf),
    "-filter_complex",
    `${graph}[piece]`,
    "-map",
    "[piece]",
    "-frames:v",
    `${frames(seconds)}`,
    ...H264,
    ...(format.mixesMatrices ? BT709 : []),
  ];
  await render.run({ args, output, sources, seconds });
  return output;
}

/** The filters that fit the whole of each frame into the format, with black bars. */
function fitted(video: VideoStream, { width, height, mixesMatrices }: FrameFormat): string {
  const scale = Math.min(width / video.width, height / video.height);
  const size = [video.width, video.height].map((pixels) => even(Math.round(pixels * scale))).join(":");
  const colours = mixesMatrices ? `:in_color_matrix=${video.matrix}:out_color_matrix=bt709` : "";
  return `scale=${size}:out_range=tv${colours},format=yuv420p,pad=${width}:${height}:-1:-1,setsar=1`;
}
