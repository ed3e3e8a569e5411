import type { FileValue, ToolMetadata } from "@replicate-agent/core";
import { assertAny, badInput, FILE, mediaTool, SECONDS } from "../define.js";
import { formatOfPart, MP3 } from "../ffmpeg/formats.js";
import { inputOf } from "../ffmpeg/inputs.js";
import { inspect } from "../ffmpeg/inspect.js";
import { requireFfmpeg } from "../ffmpeg/installation.js";
import type { Clip, Sound } from "../ffmpeg/media.js";
import { Render } from "../ffmpeg/render.js";
import { badFile } from "../files.js";
import { cutClip } from "./cut-clip.js";
import { cuesIn } from "./subtitle-track.js";

export const trim: ToolMetadata = mediaTool<{ file: FileValue; start?: number; end?: number }>({
  name: "media.trim",
  version: "1",
  description: "Keeps the part of a clip or a sound between two times.",
  inputs: { file: FILE, start: SECONDS, end: SECONDS },
  required: ["file"],
  outputSchema: FILE,

  async check(input, caller) {
    assertAny("media.trim", input, "start", "end");
    const { file, start = 0, end = Infinity } = input ?? {};
    if (end <= start)
      throw badInput(`media.trim would end at ${end} s, which is not after its start at ${start} s.`);
    await requireFfmpeg("libx264", "libmp3lame");
    if (!file) return;
    const { duration, video } = await inspect(file, caller);
    if (start > duration - (video ? 0.9 / video.fps : 0.001))
      throw badFile(file, `is ${duration.toFixed(2)} s long, so it has nothing from ${start} s on`);
  },

  async run({ file, start = 0, end: wanted = Infinity }, context) {
    const media = await inspect(file, context);
    const end = Math.min(wanted, media.duration);
    const render = new Render(context, end - start);
    if (media.video)
      return cutClip(render, media as Clip, await cuesIn(render, media), { start, end }, "clip");

    const { audio } = media as Sound;
    const { extension, args: plain } = formatOfPart(audio);
    // The frames of an MP3 borrow from those before them, so a copy would lose its first few.
    const codec = audio.codec === "mp3" && start > 0 ? MP3 : plain;
    // Seeking in an MP3 is inexact, so the sound is read from its beginning.
    const args = [
      ...inputOf(file),
      "-map",
      `0:${audio.index}`,
      "-ss",
      start.toFixed(6),
      "-to",
      end.toFixed(6),
      ...codec,
    ];
    return render.make({ args, output: `sound${extension}`, sources: [file], seconds: end - start });
  },
});
