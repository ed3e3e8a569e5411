import { readFile } from "node:fs/promises";
import { type FileValue, fileDetails, type ToolMetadata } from "@replicate-agent/core";
import { assertAny, FILE, mediaTool, SECONDS } from "../define.js";
import { formatOfPart } from "../ffmpeg/formats.js";
import { inputOf } from "../ffmpeg/inputs.js";
import { inspect } from "../ffmpeg/inspect.js";
import { requireFfmpeg } from "../ffmpeg/installation.js";
import type { Clip, Media, Sound } from "../ffmpeg/media.js";
import { Render } from "../ffmpeg/render.js";
import { badFile, fileAt } from "../files.js";
import { canCopyParts, cutClip, type Span } from "./cut-clip.js";
import { chooseCuts, findPauses } from "./pauses.js";
import { toThousandths } from "./probe.js";
import { cuesIn } from "./subtitle-track.js";

interface Part extends Span {
  readonly file: FileValue;
}

const MAX_PARTS = 2000;
const SHORTEST_LIMIT = 0.25;
/** The size of a part is foreseen from the average rate, so it is aimed a little low. */
const SIZE_MARGIN = 0.95;

export const split: ToolMetadata = mediaTool<{
  file: FileValue;
  max_seconds?: number;
  max_megabytes?: number;
}>({
  name: "media.split",
  version: "1",
  description:
    "Cuts a clip or a sound into parts that are short or small enough, in its pauses where it has any.",
  inputs: {
    file: FILE,
    max_seconds: { type: "number", minimum: 1 },
    max_megabytes: { type: "number", exclusiveMinimum: 0 },
  },
  required: ["file"],
  outputSchema: {
    type: "array",
    items: { type: "object", properties: { file: FILE, start: SECONDS, end: SECONDS } },
  },

  async check(input, caller) {
    assertAny("media.split", input, "max_seconds", "max_megabytes");
    await requireFfmpeg("libx264");
    if (input?.file) await inspect(input.file, caller);
  },

  async run({ file, max_seconds: maxSeconds = Infinity, max_megabytes: maxMegabytes = Infinity }, context) {
    const media = await inspect(file, context);
    const { duration, video } = media;
    const maxBytes = maxMegabytes * 1e6;
    const bytesOf = (part: { file: FileValue }): number => fileDetails(part.file).bytes;
    if (duration <= maxSeconds && bytesOf(media) <= maxBytes)
      return [{ file, start: 0, end: toThousandths(duration) }];

    const render = new Render(context, video && media.audio ? 2 * duration : duration);
    const keyframes = video && canCopyParts(media as Clip) ? video.keyframes.map(({ time }) => time) : [];
    // A sound can be cut only between its packets.
    const slack = video ? 0 : 2 * (media as Sound).audio.longestPacket;
    let limit = Math.min(maxSeconds - slack, (duration * SIZE_MARGIN * maxBytes) / bytesOf(media));
    assertPossible(media, limit);

    const pauses = await findPauses(render, media);
    for (;;) {
      const cuts = chooseCuts(duration, limit, pauses, keyframes);
      const parts = await (video
        ? cutPartsOfClip(render, media as Clip, cuts)
        : cutPartsOfSound(render, media as Sound, cuts));
      const tooLarge = parts.filter((part) => bytesOf(part) > maxBytes);
      if (tooLarge.length === 0)
        return parts.map((part) => ({
          ...part,
          start: toThousandths(part.start),
          end: toThousandths(part.end),
        }));

      const fitting = tooLarge.map((part) => ((part.end - part.start) * maxBytes) / bytesOf(part));
      limit = SIZE_MARGIN * Math.min(limit, ...fitting);
      assertPossible(media, limit);
    }
  },
});

function assertPossible({ file, duration }: Media, limit: number): void {
  if (limit < SHORTEST_LIMIT) throw badFile(file, "cannot be cut into parts that small");
  if (duration / limit > MAX_PARTS) throw badFile(file, `would have more than ${MAX_PARTS} parts`);
}

async function cutPartsOfClip(render: Render, clip: Clip, cuts: readonly number[]): Promise<Part[]> {
  const cues = await cuesIn(render, clip);
  const spans = [0, ...cuts].map((start, at) => ({ start, end: cuts[at] ?? clip.duration }));
  return Promise.all(
    spans.map(async (span, at) => ({ file: await cutClip(render, clip, cues, span, `part-${at}`), ...span })),
  );
}

/** One command makes all the parts, so every packet is in exactly one. It lists where the cuts really fell. */
async function cutPartsOfSound(
  render: Render,
  { file, audio, duration }: Sound,
  cuts: readonly number[],
): Promise<Part[]> {
  const { extension, args: codec } = formatOfPart(audio);
  const times = [...cuts, 2 * duration].map((time) => time.toFixed(6)).join();
  const segments = [
    "-f",
    "segment",
    "-segment_times",
    times,
    "-reset_timestamps",
    "1",
    "-segment_list",
    "parts.csv",
  ];
  const args = [...inputOf(file), "-map", `0:${audio.index}`, ...codec, ...segments];
  await render.run({ args, output: `part-%d${extension}`, sources: [file] });

  const rows = (await readFile(render.pathOf("parts.csv"), "utf8"))
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  const starts = rows.map(([, start], at) => (at === 0 ? 0 : Number(start)));
  const parts: Part[] = [];
  for (const [at, [name = ""]] of rows.entries())
    parts.push({
      file: await fileAt(render.pathOf(name)),
      start: starts[at] as number,
      end: starts[at + 1] ?? duration,
    });
  return parts;
}
