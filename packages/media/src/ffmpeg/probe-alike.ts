import type { FileValue } from "@replicate-agent/core";
import { type Caller, onCore } from "../cores.js";
import { inputOf } from "./inputs.js";
import { requireFfmpeg } from "./installation.js";
import type { ProbeReport } from "./probe-report.js";
import { runProgram } from "./run-program.js";

// Starting ffprobe takes longer than reading a short clip does, and it reads only one file. One ffmpeg can list the
// packets of many, with enough about their streams to tell which are encoded exactly as a file that has been probed.

const KEYFRAME = 1;
const DISCARDED = 4;
/** What the listing does not show, or shows no reason for. */
const NEEDS_PROBE = /displaymatrix|partial file|prematurely|corrupt/i;

/** Gives a report on each file that is encoded as `model` is and starts at zero, and nothing for the others. */
export async function probeAlike(
  model: FileValue,
  known: ProbeReport,
  files: readonly FileValue[],
  caller: Caller,
): Promise<(ProbeReport | undefined)[]> {
  const all = [model, ...files];
  const { streamCount } = known;
  const reports = all.map(() => known.withoutPackets());
  /** The lines that describe each stream, and the length of its unit of time. */
  const streams: { header: string; unit: number }[] = [];

  const onLine = (line: string): void => {
    const [, name, number, value = ""] = /^#(\w+) (\d+): (.*)/.exec(line) ?? [];
    if (name) {
      const { header = "", unit = 0 } = streams[Number(number)] ?? {};
      const [above, below] = value.split("/").map(Number) as [number, number];
      streams[Number(number)] = {
        header: `${header}${name} ${value};`,
        unit: name === "tb" ? above / below : unit,
      };
    } else if (!line.startsWith("#")) {
      const [stream = 0, , time = 0, duration = 0] = line.split(",").map(Number);
      const flags = Number(/F=(0x\w+)/.exec(line)?.[1] ?? KEYFRAME);
      const unit = streams[stream]?.unit ?? 0;
      reports[Math.floor(stream / streamCount)]?.addPacket(`${stream % streamCount}`, {
        time: time * unit,
        duration: duration * unit,
        isKeyframe: (flags & KEYFRAME) > 0 && streams[stream]?.header.includes("media_type video") === true,
        isShown: (flags & DISCARDED) === 0,
      });
    }
  };

  // Each stream is named, so a file with fewer streams fails the command, and cannot shift the others.
  const maps = all.flatMap((_, file) =>
    Array.from({ length: streamCount }, (_, at) => ["-map", `${file}:${at}`]).flat(),
  );
  const extras = all.flatMap((_, file) => ["-map", `${file}:${streamCount}?`]);
  const args = [
    "-nostdin",
    "-nostats",
    "-copyts",
    ...all.flatMap(inputOf),
    ...maps,
    ...extras,
    "-c",
    "copy",
    "-f",
    "framecrc",
    "-",
  ];
  const { ffmpeg } = await requireFfmpeg();
  const { code, log } = await onCore(caller, () =>
    runProgram(ffmpeg, args, { signal: caller.signal, onLine }),
  );
  if (code !== 0 || NEEDS_PROBE.test(log) || streams.length !== all.length * streamCount) return [];

  const headerOf = (file: number): string =>
    streams
      .slice(file * streamCount, (file + 1) * streamCount)
      .map(({ header }) => header)
      .join();
  return reports
    .map((report, file) =>
      headerOf(file) === headerOf(0) && report.result.video?.start === 0 ? report : undefined,
    )
    .slice(1);
}
