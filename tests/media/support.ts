import { execFile, spawnSync } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { registerMediaTools } from "@replicate-agent/media";
import { expect } from "vitest";
import { world } from "../support/world.js";

/** In CI a missing ffmpeg fails the tests that need it, and elsewhere it skips them. */
export const HAS_FFMPEG = Boolean(process.env.CI) || spawnSync("ffmpeg", ["-version"]).status === 0;

const RATE = 8000;
const COLOURS = {
  red: [255, 0, 0],
  lime: [0, 255, 0],
  blue: [0, 0, 255],
  white: [255, 255, 255],
  black: [0, 0, 0],
};

const run = async (program: string, args: string[]) =>
  (await promisify(execFile)(program, ["-v", "error", ...args], { encoding: "buffer", maxBuffer: 1 << 30 }))
    .stdout;

export const ffmpeg = (...args: string[]) => run("ffmpeg", ["-y", ...args]);

/** Writes a clip of one colour, with a tone if it has a `hertz`. */
export async function makeClip(
  path: string,
  { colour = "red", size = "160x90", fps = 24, seconds = 1, hertz = 0, rate = 44_100, args = [] } = {},
) {
  const sound = hertz ? ["-f", "lavfi", "-i", `sine=f=${hertz}:r=${rate}:d=${seconds}`] : [];
  const codec = path.endsWith(".mp4") ? ["-pix_fmt", "yuv420p"] : [];
  await ffmpeg(
    "-f",
    "lavfi",
    "-i",
    `color=${colour}:s=${size}:r=${fps}:d=${seconds}`,
    ...sound,
    ...codec,
    ...args,
    path,
  );
  return path;
}

/** Writes a sound whose samples are this expression of the time `t`. */
export async function makeSound(
  path: string,
  seconds: number,
  samples: string,
  rate = 16_000,
  ...args: string[]
) {
  await ffmpeg("-f", "lavfi", "-i", `aevalsrc='${samples}':d=${seconds}:s=${rate}`, ...args, path);
  return path;
}

export const tone = (hertz: number) => `0.3*sin(2*PI*${hertz}*t)`;

export async function probe(path: string) {
  const { format, streams } = JSON.parse(
    String(await run("ffprobe", ["-of", "json", "-show_format", "-show_streams", path])),
  );
  const stream = (type) => streams.find(({ codec_type }) => codec_type === type);
  return {
    seconds: Number(format.duration),
    video: stream("video"),
    audio: stream("audio"),
    subtitle: stream("subtitle"),
  };
}

/** The hash of each packet of a stream, which an encode would change. */
export async function packetsOf(path: string, stream: "v" | "a") {
  const lines = String(
    await ffmpeg("-i", path, "-map", `0:${stream}`, "-c", "copy", "-f", "framemd5", "-"),
  ).split("\n");
  return lines.filter((line) => /^\d/.test(line)).map((line) => line.split(",")[5].trim());
}

/** The grey level of every pixel of the frame at that time. */
export const greysAt = (path: string, seconds: number) =>
  ffmpeg("-i", path, "-ss", `${seconds}`, "-frames:v", "1", "-pix_fmt", "gray", "-f", "rawvideo", "-");

/** The red, green and blue in the middle of each frame. */
export async function pixelsOf(path: string) {
  const bytes = await ffmpeg(
    "-i",
    path,
    "-vf",
    "crop=2:2,scale=1:1",
    "-pix_fmt",
    "rgb24",
    "-f",
    "rawvideo",
    "-",
  );
  return Array.from({ length: bytes.length / 3 }, (_, at) => [...bytes.subarray(3 * at, 3 * at + 3)]);
}

export function colourOf(pixel: number[]) {
  const isNear = (wanted: number[]) => wanted.every((level, at) => Math.abs(level - pixel[at]) < 45);
  return Object.keys(COLOURS).find((name) => isNear(COLOURS[name])) ?? "mixed";
}

/** Each stretch of one colour, with its number of frames. */
export async function coloursOf(path: string) {
  const stretches: [string, number][] = [];
  for (const colour of (await pixelsOf(path)).map(colourOf)) {
    if (stretches.at(-1)?.[0] === colour) stretches.at(-1)[1] += 1;
    else stretches.push([colour, 1]);
  }
  return stretches;
}

/** Decodes a file's sound sample after sample, as a player does that pays no heed to timestamps. */
export async function listenTo(path: string) {
  const bytes = await ffmpeg("-i", path, "-map", "0:a", "-ac", "1", "-ar", `${RATE}`, "-f", "f32le", "-");
  const samples = new Float32Array(new Uint8Array(bytes).buffer);
  /** The amplitude of one frequency, in the twentieth of a second from that time. */
  const level = (hertz: number, seconds: number) => {
    const window = samples.subarray(Math.round(seconds * RATE), Math.round((seconds + 0.05) * RATE));
    const sum = (wave) =>
      window.reduce((total, sample, at) => total + sample * wave((2 * Math.PI * hertz * at) / RATE), 0);
    return (2 * Math.hypot(sum(Math.sin), sum(Math.cos))) / window.length;
  };
  /** Which of these tones is heard then, or 0. */
  const toneAt = (seconds: number, among: number[]) => {
    const [loudest] = among.toSorted((a, b) => level(b, seconds) - level(a, seconds));
    return level(loudest, seconds) > 0.03 ? loudest : 0;
  };
  return { seconds: samples.length / RATE, level, toneAt };
}

export async function subtitlesOf(path: string) {
  return String(await ffmpeg("-i", path, "-map", "0:s", "-c:s", "text", "-f", "srt", "-"))
    .replaceAll("\r", "")
    .trim();
}

/** A runtime with the media tools. `at` gives the path of a file in its folder. */
export async function workshop(options = {}) {
  const made = await world(options);
  registerMediaTools(made.tools);
  return {
    ...made,
    at: (name: string) => join(made.dir, name),
    /** Gives the tool's value. */
    async use(tool: string, input: object) {
      const { error, output } = await made.runtime.runTool(tool, input);
      expect(error).toBeUndefined();
      return output.value;
    },
    /** Gives the message with which the tool was refused, or failed. */
    refusal: (tool: string, input: object) =>
      made.runtime.runTool(tool, input).then(
        ({ error }) => error?.message,
        (error) => error.message,
      ),
  };
}
