import type { FileValue, ToolMetadata } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import { badInput, FILE, mediaTool } from "../define.js";
import { inputBefore } from "../ffmpeg/inputs.js";
import { inspectClip } from "../ffmpeg/inspect.js";
import { requireFfmpeg } from "../ffmpeg/installation.js";
import { Render } from "../ffmpeg/render.js";
import { badFile } from "../files.js";

export const frame: ToolMetadata = mediaTool<{ file: FileValue; at: number | string }>({
  name: "media.frame",
  version: "1",
  description: "Gives one frame of a clip as a PNG.",
  inputs: { file: FILE, at: { type: ["number", "string"], default: 0, description: 'Seconds, or "last".' } },
  required: ["file"],
  outputSchema: FILE,

  async check(input, caller) {
    const at = input?.at ?? 0;
    if (at !== "last" && !(Number(at) >= 0 && (!isText(at) || at.trim() !== "")))
      throw badInput(`"at" must be a number of seconds or "last", but is ${JSON.stringify(at)}.`);
    await requireFfmpeg();
    if (!input?.file) return;
    const { file, duration } = await inspectClip(input.file, caller);
    if (Number(at) > duration + 0.001)
      throw badFile(file, `is ${duration.toFixed(2)} s long, so it has no frame at ${at} s`);
  },

  async run({ file, at }, context) {
    const clip = await inspectClip(file, context);
    const { video, origin } = clip;
    // ffmpeg gives the first frame from a time on, and the times that it printed were rounded.
    const time = Math.max(0, Math.min(at === "last" ? Infinity : Number(at), video.lastFrame) - 0.001);
    const picture = [
      "-map",
      `0:${video.index}`,
      "-vf",
      `scale=${video.width}:${video.height},setsar=1`,
      "-frames:v",
      "1",
    ];
    const args = [
      ...inputBefore(clip, time).args,
      "-ss",
      (origin + time).toFixed(6),
      ...picture,
      "-update",
      "1",
    ];
    return new Render(context, 1).make({ args, output: "frame.png", sources: [file] });
  },
});
