import { writeFile } from "node:fs/promises";
import { inputOf } from "../ffmpeg/inputs.js";
import type { Media } from "../ffmpeg/media.js";
import type { Render } from "../ffmpeg/render.js";
import { assForTrack } from "../text/ass.js";
import { type Cue, readCues } from "../text/cues.js";

/** What one stream adds to a command: its input, and its part of the output. */
export interface Track {
  readonly input: readonly string[];
  readonly output: readonly string[];
}

export const NO_TRACK: Track = { input: [], output: [] };

/** Gives the cues of a clip's own subtitles, if it has any. `name` tells apart the files of one render. */
export async function cuesIn(
  render: Render,
  { file, subtitles }: Media,
  name: string = "own",
): Promise<Cue[]> {
  if (subtitles === undefined) return [];
  const args = [...inputOf(file), "-map", `0:${subtitles}`, "-c:s", "text"];
  return readCues(await render.make({ args, output: `${name}.srt`, sources: [file] }), true);
}

/** @param position The number of this input in the command. */
export async function subtitleTrack(
  render: Render,
  cues: readonly Cue[],
  position: number,
  name: string = "track",
): Promise<Track> {
  if (cues.length === 0) return NO_TRACK;
  await writeFile(render.pathOf(`${name}.ass`), assForTrack(cues));
  return { input: ["-f", "ass", "-i", `${name}.ass`], output: ["-map", `${position}:0`, "-c:s", "mov_text"] };
}
