import { readFile } from "node:fs/promises";
import { inputOf } from "../ffmpeg/inputs.js";
import type { Media } from "../ffmpeg/media.js";
import type { Render } from "../ffmpeg/render.js";
import type { Span } from "./cut-clip.js";

const DETECTOR = "silencedetect=noise=-35dB:duration=0.25,ametadata=mode=print:file=pauses.txt";
/** The most seconds of a long pause that are left at the start of the next part. */
const LEAD_IN = 0.5;

/** Finds the quiet stretches of a file's sound, in order. */
export async function findPauses(render: Render, { file, audio, duration }: Media): Promise<Span[]> {
  if (!audio) return [];
  const args = [...inputOf(file), "-map", `0:${audio.index}`, "-af", DETECTOR, "-f", "null"];
  await render.run({ args, output: "-", sources: [file], seconds: duration });

  const log = await readFile(render.pathOf("pauses.txt"), "utf8");
  const timesOf = (edge: string): number[] =>
    Array.from(log.matchAll(new RegExp(`silence_${edge}=(\\S+)`, "g")), ([, time]) => Number(time));
  const ends = timesOf("end");
  return timesOf("start").map((start, at) => ({ start, end: ends[at] ?? duration }));
}

/**
 * Chooses where to cut, so that no part is longer than `limit`. Each cut is in the latest pause that allows it, and at
 * a keyframe if there is one, since the part can then be copied.
 */
export function chooseCuts(
  duration: number,
  limit: number,
  pauses: readonly Span[],
  keyframes: readonly number[],
): number[] {
  const cuts: number[] = [];
  for (let start = 0; duration - start > limit; start = cuts.at(-1) as number) {
    const [earliest, latest] = [start + limit / 10, start + limit];
    const keyframeIn = (from: number, to: number): number | undefined =>
      keyframes.findLast((time) => time >= Math.max(from, earliest) && time <= Math.min(to, latest));

    const pause = pauses.findLast(
      (each) => each.start < latest && each.end > (each.start > start ? earliest : latest),
    );
    if (pause) {
      const late = Math.max(earliest, (pause.start + pause.end) / 2, pause.end - LEAD_IN);
      cuts.push(keyframeIn(pause.start, pause.end) ?? Math.min(late, latest));
    } else {
      // Equal parts leave no scrap at the end.
      const rest = duration - start;
      cuts.push(keyframeIn(start + limit / 2, latest) ?? start + rest / Math.ceil(rest / limit));
    }
  }
  return cuts;
}
