import { statSync } from "node:fs";
import sharp from "sharp";
import { describe, expect, it } from "vitest";
import {
  colourOf,
  coloursOf,
  ffmpeg,
  HAS_FFMPEG,
  listenTo,
  makeClip,
  makeSound,
  packetsOf,
  probe,
  tone,
  workshop,
} from "./support.js";

/** It speaks for six seconds, and pauses for one. */
const SPEECH = `${tone(400)}*lt(mod(t,7),6)`;

/** A second each of red, green and blue, at ten frames a second, with a tone that changes with the colour. */
async function tricolour(path: string, ...args: string[]) {
  const colours =
    "color=red:s=64x64:r=10:d=1[a];color=lime:s=64x64:r=10:d=1[b];color=blue:s=64x64:r=10:d=1[c];[a][b][c]concat=3";
  await ffmpeg(
    "-f",
    "lavfi",
    "-i",
    colours,
    "-f",
    "lavfi",
    "-i",
    "aevalsrc='0.3*sin(2*PI*400*(1+floor(t))*t)':d=3",
    "-sc_threshold",
    "0",
    ...args,
    path,
  );
  return path;
}

describe.skipIf(!HAS_FFMPEG)("media.probe", () => {
  it("describes a clip, a sound and a picture", async () => {
    const { use, at } = await workshop();
    const describeFile = (file) => use("media.probe", { file });
    expect(await describeFile(await makeClip(at("a.mp4"), { seconds: 2, hertz: 400 }))).toEqual({
      duration: expect.closeTo(2, 1),
      width: 160,
      height: 90,
      fps: 24,
      hasAudio: true,
    });

    await sharp({ create: { width: 30, height: 20, channels: 3, background: "red" } }).toFile(
      at("cover.png"),
    );
    expect(await describeFile(at("cover.png"))).toEqual({
      duration: null,
      width: 30,
      height: 20,
      fps: null,
      hasAudio: false,
    });

    const song = await makeSound(at("song.mp3"), 3, tone(400), 44_100);
    await ffmpeg(
      "-i",
      song,
      "-i",
      at("cover.png"),
      "-map",
      "0",
      "-map",
      "1",
      "-c",
      "copy",
      at("covered.mp3"),
    );
    expect(await describeFile(at("covered.mp3"))).toEqual({
      duration: expect.closeTo(3, 1),
      width: null,
      height: null,
      fps: null,
      hasAudio: true,
    });
  });

  it("measures a file whose header has no length, or would lead to a wrong guess", async () => {
    const { use, at } = await workshop();
    const files = [
      await makeSound(at("a.mp3"), 20, "(random(0)-0.5)*gt(t,10)", 44_100, "-q:a", "2", "-write_xing", "0"),
      await makeClip(at("b.webm"), { seconds: 20, fps: 2, args: ["-live", "1"] }),
    ];
    for (const file of files) expect((await use("media.probe", { file })).duration).toBeCloseTo(20, 0.5);
  });
});

describe.skipIf(!HAS_FFMPEG)("media.split", () => {
  it.each(["mp3", "wav", "m4a", "flac", "ogg"])(
    "cuts %s in its pauses, and loses nothing",
    async (extension) => {
      const { use, at } = await workshop();
      const file = await makeSound(at(`talk.${extension}`), 60, SPEECH);
      const parts = await use("media.split", { file, max_seconds: 16 });

      expect(parts.map(({ start }) => Math.floor(start))).toEqual([0, 13, 27, 41, 55]);
      expect(parts.map(({ end }) => end)).toEqual([
        ...parts.slice(1).map(({ start }) => start),
        expect.closeTo(60, 0.5),
      ]);
      for (const part of parts) {
        expect(part.file.path).toMatch(new RegExp(`\\.${extension === "flac" ? "wav" : extension}$`));
        expect((await listenTo(part.file.path)).seconds).toBeCloseTo(part.end - part.start, 0.3);
      }
      const joined = await use("media.concat", { files: parts.map((part) => part.file) });
      expect((await listenTo(joined.path)).seconds).toBeCloseTo(60, 0.3);
      if (extension === "mp3") expect(await packetsOf(joined.path, "a")).toEqual(await packetsOf(file, "a"));
    },
  );

  it("keeps to a size although the rate varies, and cuts evenly where there is no pause", async () => {
    const { use, at } = await workshop();
    const file = await makeSound(
      at("a.mp3"),
      40,
      `if(lt(t,30),${tone(400)},random(0)-0.5)`,
      44_100,
      "-q:a",
      "0",
    );
    const small = await use("media.split", { file, max_megabytes: 0.1 });
    expect(Math.max(...small.map((part) => statSync(part.file.path).size))).toBeLessThanOrEqual(100_000);
    expect(small.at(-1).end).toBeCloseTo(40, 0.5);
    expect((await use("media.split", { file, max_seconds: 30 })).map(({ end }) => Math.round(end))).toEqual([
      20, 40,
    ]);
  });

  it("cuts a long pause once", async () => {
    const { use, at } = await workshop();
    const file = await makeSound(at("a.wav"), 70, `${tone(400)}*not(between(t,10,20))`, 8000);
    expect((await use("media.split", { file, max_seconds: 40 })).map(({ end }) => Math.floor(end))).toEqual([
      19, 44, 70,
    ]);
  });

  it("holds the last frame of a clip whose sound is longer, so that its parts can be joined", async () => {
    const { use, at } = await workshop();
    await ffmpeg(
      "-i",
      await makeClip(at("a.mp4"), { fps: 10 }),
      "-i",
      await makeSound(at("a.wav"), 4, tone(400)),
      at("b.mp4"),
    );
    const files = (await use("media.split", { file: at("b.mp4"), max_seconds: 1.1 })).map(
      (part) => part.file,
    );
    expect(await coloursOf((await use("media.concat", { files })).path)).toEqual([
      ["red", expect.closeTo(40, -0.7)],
    ]);
  });

  it("gives a file that is small enough as it is", async () => {
    const { use, at } = await workshop();
    const file = await makeSound(at("a.wav"), 2, tone(400));
    const [part, ...others] = await use("media.split", { file, max_seconds: 2 });
    expect([statSync(part.file.path).size, part.start, part.end, others]).toEqual([
      statSync(file).size,
      0,
      2,
      [],
    ]);
  });

  it.each([
    ["copies a clip between its keyframes", "10"],
    ["encodes a clip that has no keyframe to cut at", "100"],
  ])("%s", async (_, keyframeInterval) => {
    const { use, at } = await workshop();
    const file = await tricolour(at("a.mp4"), "-g", keyframeInterval);
    const paths = (await use("media.split", { file, max_seconds: 1.2 })).map((part) => part.file.path);
    expect(await Promise.all(paths.map(coloursOf))).toEqual([[["red", 10]], [["lime", 10]], [["blue", 10]]]);
    for (const [n, path] of paths.entries()) {
      const { toneAt } = await listenTo(path);
      expect([0.05, 0.9].map((time) => toneAt(time, [400, 800, 1200]))).toEqual([
        400 * (n + 1),
        400 * (n + 1),
      ]);
    }
    const packets = (await Promise.all(paths.map((path) => packetsOf(path, "v")))).flat();
    if (keyframeInterval === "10") expect(packets).toEqual(await packetsOf(file, "v"));
  });
});

describe.skipIf(!HAS_FFMPEG)("media.trim and media.frame", () => {
  it.each(["mp4", "ts", "mkv", "flv"])("cut %s at the exact frame, with its sound", async (extension) => {
    const { use, at } = await workshop();
    const file = await tricolour(at(`a.${extension}`), "-c:v", "libx264", "-g", "15", "-c:a", "aac");
    const frameAt = async (time) =>
      colourOf([
        ...(await sharp((await use("media.frame", { file, at: time })).path)
          .raw()
          .toBuffer()),
      ]);
    expect([await frameAt(0.5), await frameAt(1.7), await frameAt("last")]).toEqual(["red", "lime", "blue"]);
    expect(await coloursOf((await use("media.trim", { file, start: 2.5 })).path)).toEqual([["blue", 5]]);

    const { path } = await use("media.trim", { file, start: 0.7, end: 2.2 });
    expect(await coloursOf(path)).toEqual([
      ["red", 3],
      ["lime", 10],
      ["blue", 2],
    ]);
    const { toneAt } = await listenTo(path);
    expect([0.2, 0.35, 1.35].map((time) => toneAt(time, [400, 800, 1200]))).toEqual([400, 800, 1200]);
  });

  it.each(["wav", "mp3", "m4a"])("cut %s, to its end if no other is given", async (extension) => {
    const { use, at } = await workshop();
    const file = await makeSound(at(`a.${extension}`), 4, `if(lt(t,2),${tone(400)},${tone(800)})`, 44_100);
    const { path } = await use("media.trim", { file, start: 1.5 });
    const { toneAt, seconds } = await listenTo(path);
    expect([seconds, toneAt(0.35, [400, 800]), toneAt(0.6, [400, 800])]).toEqual([
      expect.closeTo(2.5, 0.8),
      400,
      800,
    ]);
    expect((await probe(path)).audio.codec_name).toBe((await probe(file)).audio.codec_name);
  });

  it("keep the length of a part in which the sound has not begun or has ended, and use the default sound", async () => {
    const { use, at } = await workshop();
    const sounds = [await makeSound(at("a.wav"), 8, tone(400)), await makeSound(at("b.wav"), 1, tone(800))];
    const inputs = [
      "-i",
      await makeClip(at("a.mp4"), { seconds: 8, args: ["-g", "12"] }),
      "-i",
      sounds[0],
      "-itsoffset",
      "1",
      "-i",
      sounds[1],
    ];
    await ffmpeg(
      ...inputs,
      ..."-map 0 -map 1 -map 2 -c:v copy -disposition:a:0 0 -disposition:a:1 default".split(" "),
      at("b.mkv"),
    );
    const heard = [];
    for (const start of [0, 1.2, 6.2]) {
      const { path } = await use("media.trim", { file: at("b.mkv"), start, end: start + 0.5 });
      expect((await probe(path)).seconds).toBeCloseTo(0.5, 0.9);
      heard.push((await listenTo(path)).toneAt(0.2, [400, 800]));
    }
    expect(heard).toEqual([0, 800, 0]);
  });

  it("give the frame at a time, and the last", async () => {
    const { use, at, refusal } = await workshop();
    const file = await tricolour(at("a.mp4"), "-t", "2.1");
    const colours = [];
    for (const time of [undefined, 0.9, 1, "1.5", 2.1, "last"]) {
      const { path } = await use("media.frame", { file, at: time });
      colours.push(colourOf([...(await sharp(path).raw().toBuffer())]));
    }
    expect(colours).toEqual(["red", "red", "lime", "lime", "blue", "blue"]);
    expect(await refusal("media.frame", { file, at: 9 })).toMatch(
      /a\.mp4 is 2\.1\d s long, so it has no frame at 9 s\.$/,
    );
    expect(await refusal("media.frame", { file, at: "end" })).toContain(
      'must be a number of seconds or "last"',
    );
  });
});
