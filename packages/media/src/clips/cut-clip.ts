import type { FileValue } from "@replicate-agent/core";
import { AAC, evenFrames, H264, MP4, PADDING } from "../ffmpeg/formats.js";
import { inputBefore, inputOf } from "../ffmpeg/inputs.js";
import type { AudioStream, Clip } from "../ffmpeg/media.js";
import type { Render } from "../ffmpeg/render.js";
import { type Cue, shiftCues } from "../text/cues.js";
import { subtitleTrack } from "./subtitle-track.js";

export interface Span {
  readonly start: number;
  readonly end: number;
}

/** The arguments that give the pictures and the sound of a part. */
interface Cut {
  readonly inputs: readonly (readonly string[])[];
  readonly output: readonly string[];
  /** The timestamp in the inputs at which the part begins. */
  readonly startsAt: number;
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
  span: Span,
  name: string,
): Promise<FileValue> {
  const { file, video } = clip;
  const { start, end } = span;
  const packetAt = (at: number): number | undefined =>
    video.keyframes.find(({ time }) => Math.abs(time - at) < SAME_TIME)?.packet;
  const first = packetAt(start);
  const next = end > video.end - SAME_TIME && end < video.end + PADDING ? video.packets : packetAt(end);
  const cut =
    canCopyParts(clip) && first !== undefined && next !== undefined
      ? await copiedCut(render, clip, start, next - first, `${name}-pictures.mp4`)
      : encodedCut(clip, span);

  const seconds = end - start;
  const own = shiftCues(shiftCues(cues, -start, seconds), cut.startsAt, Infinity);
  const track = await subtitleTrack(render, own, cut.inputs.length, name);
  const args = [
    ...cut.inputs.flat(),
    ...track.input,
    ...cut.output,
    ...track.output,
    "-t",
    seconds.toFixed(6),
    ...MP4,
  ];
  return render.make({ args, output: `${name}.mp4`, sources: [file], seconds });
}

/** A count of frames would end the sound early too, so the pictures are copied on their own first. */
async function copiedCut(
  render: Render,
  { file, video, audio }: Clip,
  start: number,
  frames: number,
  output: string,
): Promise<Cut> {
  const source = ["-ss", start.toFixed(6), ...inputOf(file)];
  const args = [...source, "-map", `0:${video.index}`, "-c:v", "copy", "-frames:v", `${frames}`];
  await render.run({ args, output, sources: [file] });
  return {
    inputs: [source, ["-i", output]],
    output: ["-map", "1:0", "-c:v", "copy", ...soundFrom(audio, 0)],
    startsAt: 0,
  };
}

function encodedCut(clip: Clip, { start, end }: Span): Cut {
  const { video, audio, origin } = clip;
  const { args, from } = inputBefore(clip, Math.min(start, video.lastFrame));
  // An encode begins at the first frame from the time on, and the time of that frame may have been rounded up.
  const startsAt = Math.max(0, origin + start - SAME_TIME / 2);
  const filters = [evenFrames(video), ...(end > video.end + PADDING ? ["tpad=stop_mode=clone:stop=-1"] : [])];
  const pictures = ["-map", `0:${video.index}`, "-vf", filters.join(), ...H264];
  return {
    inputs: [args],
    output: ["-ss", startsAt.toFixed(6), ...pictures, ...soundFrom(audio, origin + from)],
    startsAt,
  };
}

/** A sound that starts late or ends early is filled with silence. */
function soundFrom(audio: AudioStream | undefined, timestamp: number): string[] {
  if (!audio) return [];
  const filled = `aresample=async=1:first_pts=${Math.round(timestamp * audio.sampleRate)},apad`;
  return ["-map", `0:${audio.index}`, "-af", filled, ...AAC];
}
