import type { FileValue } from "@replicate-agent/core";
import { AAC, evenFrames, H264, MP4 } from "../ffmpeg/formats.js";
import { inputOf } from "../ffmpeg/inputs.js";
import type { Clip } from "../ffmpeg/media.js";
import type { Render } from "../ffmpeg/render.js";
import { type Cue, shiftCues } from "../text/cues.js";
import { subtitleTrack, type Track } from "./subtitle-track.js";

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Times that differ by less than this are those of the same frame. */
const SAME_TIME = 0.002;

/** Only in these containers does a seek land exactly on the keyframe that was asked for. */
export function canCopyParts({ file, video }: Clip): boolean {
  return video.isPlayable && /^video\/(mp4|quicktime)$/.test(file.mediaType);
}

/** Makes a part of a clip, with its part of the cues. The pictures are copied if the part lies between keyframes. */
export async function cutClip(
  render: Render,
  clip: Clip,
  cues: readonly Cue[],
  { start, end }: Span,
  name: string,
): Promise<FileValue> {
  const { file, video, audio } = clip;
  const packetAt = (at: number): number | undefined =>
    video.keyframes.find(({ time }) => Math.abs(time - at) < SAME_TIME)?.packet;
  const first = packetAt(start);
  const next = end > video.end - SAME_TIME ? video.packets : packetAt(end);
  const isCopied = canCopyParts(clip) && first !== undefined && next !== undefined;

  // An encode begins at the first frame from the time on, and the time of that frame may have been rounded up.
  const from = isCopied ? start : Math.max(0, start - SAME_TIME / 2);
  const source = ["-ss", from.toFixed(6), ...inputOf(file)];
  const seconds = end - start;

  let pictures: Track = {
    input: [],
    output: ["-map", `0:${video.index}`, "-vf", evenFrames(video), ...H264],
  };
  if (isCopied) {
    // A count of frames would end the sound early too, so the pictures are copied on their own first.
    const output = `${name}-pictures.mp4`;
    const args = [...source, "-map", `0:${video.index}`, "-c:v", "copy", "-frames:v", `${next - first}`];
    await render.run({ args, output, sources: [file] });
    pictures = { input: ["-i", output], output: ["-map", "1:0", "-c:v", "copy"] };
  }
  const sound = audio ? ["-map", `0:${audio.index}`, ...AAC] : [];
  const track = await subtitleTrack(render, shiftCues(cues, -start, seconds), isCopied ? 2 : 1, name);
  const args = [
    ...[...source, ...pictures.input, ...track.input],
    ...[...pictures.output, ...sound, ...track.output, "-t", seconds.toFixed(6), ...MP4],
  ];
  return render.make({ args, output: `${name}.mp4`, sources: [file], seconds });
}
