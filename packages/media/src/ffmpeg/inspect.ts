import type { FileValue } from "@replicate-agent/core";
import { type Caller, onCore } from "../cores.js";
import { assertLocal, badFile } from "../files.js";
import { inputOf, MAX_FRAME_PIXELS } from "./inputs.js";
import { requireFfmpeg } from "./installation.js";
import type { Clip, Media, Sound } from "./media.js";
import { probeAlike } from "./probe-alike.js";
import { ProbeReport, REPORT_ARGUMENTS } from "./probe-report.js";
import { runProgram } from "./run-program.js";

const MAX_REMEMBERED = 2000;
const FILES_AT_ONCE = 20;
const LINES_PER_REPORT = 10_000;

/** What ffprobe's log may say, with what that means for the file. */
const PROBLEMS: readonly (readonly [RegExp, string])[] = [
  [/\[(hls|concat|dash|imf) @.*not on whitelist/, "is a playlist, not a clip or a sound"],
  [/\[(image2|\w+_pipe|apng) @.*not on whitelist/, "is a picture, not a clip or a sound"],
  [/exceeds specified max pixel count/, `has frames of more than ${MAX_FRAME_PIXELS / 1e6} million pixels`],
  [/moov atom not found/, "is cut short, or is not a clip or a sound"],
  [/partial file|File ended prematurely/, "is cut short, so it cannot be read to its end"],
  [/Invalid NAL unit size/, "is damaged, and cannot be decoded"],
];

/** The check and then the tool look at the same file, so the findings are kept by its hash. */
const remembered = new Map<string, ProbeReport>();

/** Reads a clip or a sound to its end without decoding it, and refuses any other or damaged file. */
export async function inspect(file: FileValue, caller: Caller = {}): Promise<Media> {
  return { ...(await reportOn(file, caller)).result, file };
}

/** Like `inspect` for each file, but quicker if they are clips that were encoded alike. */
export async function inspectAll(files: readonly FileValue[], caller: Caller = {}): Promise<Media[]> {
  for (const file of files) assertLocal(file);
  const [first, ...others] = files as [FileValue, ...FileValue[]];
  const known = await reportOn(first, caller);
  const unknown = known.result.video?.isPlayable
    ? others.filter(({ sha256 }) => !remembered.has(sha256))
    : [];
  for (let at = 0; at < unknown.length; at += FILES_AT_ONCE) {
    const some = unknown.slice(at, at + FILES_AT_ONCE);
    const reports = await probeAlike(first, known, some, caller);
    for (const [n, report] of reports.entries()) if (report) remember(some[n] as FileValue, report);
  }
  return Promise.all(files.map((file) => inspect(file, caller)));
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

async function reportOn(file: FileValue, caller: Caller): Promise<ProbeReport> {
  assertLocal(file);
  return remembered.get(file.sha256) ?? remember(file, await probe(file, caller));
}

function remember({ sha256 }: FileValue, report: ProbeReport): ProbeReport {
  remembered.set(sha256, report);
  if (remembered.size > MAX_REMEMBERED) remembered.delete(remembered.keys().next().value as string);
  return report;
}

async function probe(file: FileValue, caller: Caller): Promise<ProbeReport> {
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
  const { duration, video, audio } = report.result;
  const isReadable = duration > 0 && (!video || video.width > 0) && (!audio || audio.sampleRate > 0);
  if (code !== 0 || !isReadable) throw badFile(file, "is damaged, or is not a clip or a sound");
  return report;
}
