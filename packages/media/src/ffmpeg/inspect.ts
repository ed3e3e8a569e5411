import type { FileValue } from "@replicate-agent/core";
import { type Caller, onCore } from "../cores.js";
import { assertLocal, badFile } from "../files.js";
import { inputOf, MAX_FRAME_PIXELS } from "./inputs.js";
import { requireFfmpeg } from "./installation.js";
import type { Clip, Media, Sound } from "./media.js";
import { ProbeReport, REPORT_ARGUMENTS } from "./probe-report.js";
import { runProgram } from "./run-program.js";

const MAX_REMEMBERED = 1000;
const LINES_PER_REPORT = 10_000;

/** What ffprobe's log may say, with what that means for the file. */
const PROBLEMS: readonly (readonly [RegExp, string])[] = [
  [/\[(hls|concat|dash|imf) @.*not on whitelist/, "is a playlist, not a clip or a sound"],
  [/\[(image2|\w+_pipe|apng) @.*not on whitelist/, "is a picture, not a clip or a sound"],
  [/exceeds specified max pixel count/, `has frames of more than ${MAX_FRAME_PIXELS / 1e6} million pixels`],
  [/moov atom not found/, "is cut short, or is not a clip or a sound"],
  [/partial file|File ended prematurely/, "is cut short, so it cannot be read to its end"],
];

/** The check and then the tool look at the same file, so the findings are kept by its hash. */
const remembered = new Map<string, Omit<Media, "file">>();

/** Reads a clip or a sound to its end without decoding it, and refuses any other or damaged file. */
export async function inspect(file: FileValue, caller: Caller = {}): Promise<Media> {
  assertLocal(file);
  const found = remembered.get(file.sha256) ?? (await probe(file, caller));
  remembered.set(file.sha256, found);
  if (remembered.size > MAX_REMEMBERED) remembered.delete(remembered.keys().next().value as string);
  return { ...found, file };
}

export async function inspectClip(file: FileValue, caller?: Caller): Promise<Clip> {
  const media = await inspect(file, caller);
  if (!media.video) throw badFile(file, "is a sound, not a clip");
  return media as Clip;
}

export async function inspectSound(file: FileValue, caller?: Caller): Promise<Sound> {
  const media = await inspect(file, caller);
  if (!media.audio) throw badFile(file, "has no sound");
  return media as Sound;
}

async function probe(file: FileValue, caller: Caller): Promise<Omit<Media, "file">> {
  const { ffprobe } = await requireFfmpeg();
  const report = new ProbeReport();
  let lines = 0;
  const onLine = (line: string): void => {
    report.add(line);
    if (++lines % LINES_PER_REPORT === 0) caller.progress?.();
  };
  const args = ["-v", "error", "-max_pixels", `${MAX_FRAME_PIXELS}`, ...REPORT_ARGUMENTS, ...inputOf(file)];
  const { code, log } = await onCore(caller, () =>
    runProgram(ffprobe, args, { signal: caller.signal, onLine }),
  );

  const problem = PROBLEMS.find(([pattern]) => pattern.test(log));
  if (problem) throw badFile(file, problem[1]);
  const { result } = report;
  const { duration, video, audio } = result;
  const isReadable = duration > 0 && (!video || video.width > 0) && (!audio || audio.sampleRate > 0);
  if (code !== 0 || !isReadable) throw badFile(file, "is damaged, or is not a clip or a sound");
  return result;
}
