import { writeFile } from "node:fs/promises";
import type { FileValue, ToolMetadata } from "@replicate-agent/core";
import { assertOne, badInput, FILE, mediaTool, SECONDS } from "../define.js";
import { AAC, even, MP4, videoCodec } from "../ffmpeg/formats.js";
import { inputOf } from "../ffmpeg/inputs.js";
import { inspectClip } from "../ffmpeg/inspect.js";
import { requireFfmpeg } from "../ffmpeg/installation.js";
import { Render } from "../ffmpeg/render.js";
import { assForBurning } from "../text/ass.js";
import { type Cue, readCues, shiftCues } from "../text/cues.js";
import { NO_TRACK, subtitleTrack } from "./subtitle-track.js";

interface Input {
  video: FileValue;
  cues?: Cue[];
  subtitles?: FileValue | string;
  burn?: boolean;
}

export const subtitle: ToolMetadata = mediaTool<Input>({
  name: "media.subtitle",
  version: "1",
  description: "Adds subtitles to a clip, as a track or drawn on its pictures.",
  inputs: {
    video: FILE,
    cues: {
      type: "array",
      items: {
        type: "object",
        properties: { start: SECONDS, end: SECONDS, text: { type: "string" } },
        required: ["start", "end", "text"],
      },
    },
    subtitles: { anyOf: [FILE, { type: "string" }], description: "An SRT or VTT file, or its text." },
    burn: { type: "boolean", default: false, description: "Draws them on the pictures." },
  },
  required: ["video"],
  outputSchema: FILE,

  async check(input, caller) {
    assertOne("media.subtitle", input, "cues", "subtitles");
    const backwards = input?.cues?.findIndex(({ start, end }) => end < start) ?? -1;
    if (backwards >= 0) throw badInput(`Cue ${backwards + 1} ends before it starts.`);
    await requireFfmpeg("libx264", ...(input?.burn ? ["libass"] : []));
    if (input?.video) await inspectClip(input.video, caller);
    if (input?.subtitles) await readCues(input.subtitles);
  },

  async run({ video: file, cues: given = [], subtitles, burn }, context) {
    const { video, audio, duration } = await inspectClip(file, context);
    const cues = shiftCues(subtitles ? await readCues(subtitles) : given, 0, duration);
    const render = new Render(context, duration);

    const frame = { width: even(video.width), height: even(video.height) };
    const filters = burn && cues.length > 0 ? ["ass=burn.ass"] : [];
    if (burn) await writeFile(render.pathOf("burn.ass"), assForBurning(cues, frame));
    const track = burn ? NO_TRACK : await subtitleTrack(render, cues, 1);

    const pictures = ["-map", `0:${video.index}`, ...videoCodec(video, ...filters)];
    const sound = audio
      ? ["-map", `0:${audio.index}`, ...(audio.codec === "aac" ? ["-c:a", "copy"] : AAC)]
      : [];
    const args = [...inputOf(file), ...track.input, ...pictures, ...sound, ...track.output, ...MP4];
    return render.make({ args, output: "clip.mp4", sources: [file], seconds: duration });
  },
});
