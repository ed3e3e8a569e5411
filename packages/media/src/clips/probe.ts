import type { FileValue, ToolMetadata } from "@replicate-agent/core";
import type { Caller } from "../cores.js";
import { FILE, mediaTool } from "../define.js";
import { inspect } from "../ffmpeg/inspect.js";
import { requireFfmpeg } from "../ffmpeg/installation.js";
import { inspectPicture } from "../pictures/picture.js";

const NUMBER = { type: ["number", "null"] };

export const probe: ToolMetadata = mediaTool<{ file: FileValue }>({
  name: "media.probe",
  version: "1",
  description: "Gives the duration, size and frame rate of a clip, a sound or a picture.",
  inputs: { file: FILE },
  required: ["file"],
  outputSchema: {
    type: "object",
    properties: {
      duration: NUMBER,
      width: NUMBER,
      height: NUMBER,
      fps: NUMBER,
      hasAudio: { type: "boolean" },
    },
  },

  async check(input, caller) {
    await (input?.file ? describe(input.file, caller) : requireFfmpeg());
  },

  run: ({ file }, context) => describe(file, context),
});

async function describe(file: FileValue, caller: Caller | undefined): Promise<object> {
  // A GIF may move.
  if (/^image\/(?!gif)/.test(file.mediaType)) {
    const { width, height } = await inspectPicture(file);
    return { duration: null, width, height, fps: null, hasAudio: false };
  }
  const { duration, video, audio } = await inspect(file, caller);
  return {
    duration: toThousandths(duration),
    width: video?.width ?? null,
    height: video?.height ?? null,
    fps: video ? toThousandths(video.fps) : null,
    hasAudio: audio !== undefined,
  };
}

export function toThousandths(amount: number): number {
  return Math.round(amount * 1000) / 1000;
}
