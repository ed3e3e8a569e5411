import { readFileSync, writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { describe, expect, it, onTestFinished } from "vitest";
import { CHROMIUM, launchChromium } from "../support/chromium.js";
import {
  coloursOf,
  ffmpeg,
  greysAt,
  HAS_FFMPEG,
  listenTo,
  makeClip,
  makeSound,
  packetsOf,
  pixelsOf,
  probe,
  subtitlesOf,
  tone,
  workshop,
} from "./support.js";

const TONES = [400, 800, 1200];

async function unlikeClips(at) {
  return [
    await makeClip(at("a.mp4"), { colour: "red", size: "320x180", fps: 24, seconds: 1, hertz: 400 }),
    await makeClip(at("b.webm"), { colour: "lime", size: "90x160", fps: 30, seconds: 2 }),
    await makeClip(at("c.mov"), {
      colour: "blue",
      size: "100x100",
      fps: 10,
      seconds: 1.5,
      hertz: 1200,
      rate: 22_050,
      args: ["-c:v", "mpeg4", "-c:a", "pcm_s16le"],
    }),
  ];
}

describe.skipIf(!HAS_FFMPEG)("media.concat", () => {
  it("joins clips of different sizes, rates and codecs, with silence for one that has no sound", async () => {
    const { use, at } = await workshop();
    const { path, mediaType } = await use("media.concat", { files: await unlikeClips(at) });

    const { seconds, video, audio } = await probe(path);
    expect([mediaType, video.codec_name, video.pix_fmt, video.width, video.height, audio.codec_name]).toEqual(
      ["video/mp4", "h264", "yuv420p", 320, 180, "aac"],
    );
    expect(seconds).toBeCloseTo(4.5, 1);
    expect(await coloursOf(path)).toEqual([
      ["red", 30],
      ["lime", 60],
      ["blue", 45],
    ]);
    const { toneAt } = await listenTo(path);
    expect([0.05, 0.92, 1.05, 2.92, 3.07, 4.3].map((time) => toneAt(time, TONES))).toEqual([
      400, 400, 0, 0, 1200, 1200,
    ]);
    // The upright clip has bars beside it.
    expect((await greysAt(path, 2))[0]).toBeLessThan(20);
    const bytes = readFileSync(path);
    expect(bytes.indexOf("moov")).toBeLessThan(bytes.indexOf("mdat"));
  });

  it.skipIf(!CHROMIUM)("gives a clip that Chromium plays to its end", async () => {
    const { use, at } = await workshop();
    const mixed = await use("media.concat", { files: await unlikeClips(at) });
    const copied = await use("media.concat", { files: [at("a.mp4"), at("a.mp4")] });
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    for (const [{ path }, seconds] of [
      [mixed, 4.5],
      [copied, 2],
    ]) {
      writeFileSync(at("page.html"), `<video muted src="${pathToFileURL(path)}"></video>`);
      await page.goto(pathToFileURL(at("page.html")).href);
      const played = await page.locator("video").evaluate(async (video: HTMLVideoElement) => {
        const ended = new Promise((onended, onerror) => Object.assign(video, { onended, onerror }));
        await Promise.all([video.play(), ended]);
        return [video.currentTime, video.videoWidth, video.webkitAudioDecodedByteCount > 0];
      });
      expect(played).toEqual([expect.closeTo(seconds, 1), 320, true]);
    }
  });

  it("copies twenty like clips, and keeps their sound in step to the last", async () => {
    const { use, at } = await workshop();
    const kinds = [
      await makeClip(at("a.mp4"), { colour: "red", hertz: 400 }),
      await makeClip(at("b.mp4"), { colour: "blue", hertz: 800 }),
    ];
    const files = Array.from({ length: 20 }, (_, n) => kinds[n % 2]);
    const { path } = await use("media.concat", { files });

    expect((await probe(path)).video.start_time).toBe("0.000000");
    const pictures = await Promise.all(kinds.map((kind) => packetsOf(kind, "v")));
    expect(await packetsOf(path, "v")).toEqual(Array(10).fill(pictures).flat(2));
    const sounds = new Set((await Promise.all(kinds.map((kind) => packetsOf(kind, "a")))).flat());
    expect((await packetsOf(path, "a")).filter((packet) => !sounds.has(packet))).toEqual([]);
    const { toneAt, seconds } = await listenTo(path);
    expect(seconds).toBeCloseTo(20, 1);
    expect(files.map((_, n) => [toneAt(n + 0.03, TONES), toneAt(n + 0.92, TONES)])).toEqual(
      files.map((_, n) => Array(2).fill(TONES[n % 2])),
    );
  });

  it("copies like pictures although one clip is silent", async () => {
    const { use, at } = await workshop();
    const files = [await makeClip(at("a.mp4")), await makeClip(at("b.mp4"), { hertz: 800 })];
    const { path } = await use("media.concat", { files });
    expect(await packetsOf(path, "v")).toEqual([
      ...(await packetsOf(files[0], "v")),
      ...(await packetsOf(files[1], "v")),
    ]);
    const { toneAt } = await listenTo(path);
    expect([0.9, 1.03].map((time) => toneAt(time, TONES))).toEqual([0, 800]);
  });

  it("notices a clip that is rotated, longer or cut short among clips that are encoded alike", async () => {
    const { use, at, refusal } = await workshop();
    const args = ["-movflags", "faststart"];
    const first = await makeClip(at("a.mp4"), { args });
    const longer = await makeClip(at("b.mp4"), { colour: "blue", seconds: 3, args });
    expect(await coloursOf((await use("media.concat", { files: [first, longer, first] })).path)).toEqual([
      ["red", 24],
      ["blue", 72],
      ["red", 24],
    ]);

    await ffmpeg("-i", first, "-c", "copy", "-metadata:s:v", "rotate=90", at("phone.mp4"));
    const { path } = await use("media.concat", { files: [first, at("phone.mp4")] });
    expect((await greysAt(path, 1.5))[0]).toBeLessThan(20);

    writeFileSync(at("short.mp4"), readFileSync(longer).subarray(0, -300));
    expect(await refusal("media.concat", { files: [first, at("short.mp4")] })).toContain(
      "short.mp4 is cut short",
    );
  });

  it("turns a phone's clip upright, and holds the last frame of one whose sound is longer", async () => {
    const { use, at } = await workshop();
    await ffmpeg(
      "-i",
      await makeClip(at("flat.mp4")),
      "-c",
      "copy",
      "-metadata:s:v",
      "rotate=90",
      at("phone.mp4"),
    );
    const voice = await makeSound(at("voice.wav"), 2, tone(800));
    await ffmpeg("-i", await makeClip(at("blue.mp4"), { colour: "blue" }), "-i", voice, at("long.mp4"));
    const { path } = await use("media.concat", { files: [at("phone.mp4"), at("long.mp4"), at("flat.mp4")] });
    expect((await probe(path)).video).toMatchObject({ width: 90, height: 160 });
    expect(await coloursOf(path)).toEqual([
      ["red", 24],
      ["blue", expect.closeTo(48, -0.7)],
      ["red", 24],
    ]);
  });

  it("keeps the colours of clips that have different colour matrices", async () => {
    const { use, at } = await workshop();
    const files = [];
    for (const matrix of ["bt709", "smpte170m"]) {
      const args = ["-vf", `format=rgb24,scale=out_color_matrix=${matrix}`, "-colorspace", matrix];
      files.push(await makeClip(at(`${matrix}.mp4`), { colour: "0x20c040", args }));
    }
    const pixels = await pixelsOf((await use("media.concat", { files })).path);
    expect([pixels[5], pixels[40]]).toEqual(
      Array(2).fill([32, 192, 64].map((level) => expect.closeTo(level, -1.1))),
    );
  });

  it("crossfades pictures and sound", async () => {
    const { use, at, refusal } = await workshop();
    const files = [];
    for (const [n, colour] of ["red", "lime", "blue"].entries())
      files.push(await makeClip(at(`${colour}.mp4`), { colour, seconds: 2, fps: 20, hertz: TONES[n] }));
    const { path } = await use("media.concat", { files, crossfade: 0.5 });

    const pixels = await pixelsOf(path);
    expect(pixels).toHaveLength(100);
    expect(pixels[35]).toEqual([
      expect.closeTo(128, -1.7),
      expect.closeTo(128, -1.7),
      expect.closeTo(0, -1.5),
    ]);
    const { toneAt, level, seconds } = await listenTo(path);
    expect(seconds).toBeCloseTo(5, 1);
    expect([1.4, 2.1, 2.9, 3.6].map((time) => toneAt(time, TONES))).toEqual([400, 800, 800, 1200]);
    expect(Math.min(level(400, 1.72), level(800, 1.72))).toBeGreaterThan(0.04);
    expect(await refusal("media.concat", { files, crossfade: 1.5 })).toBe(
      `${files[1]} is 2.00 s long, which is too short to crossfade for 1.50 s at both ends.`,
    );
  });

  it("joins sounds of different formats into one MP3", async () => {
    const { use, at } = await workshop();
    const files = [
      await makeSound(at("a.wav"), 1, tone(400), 24_000),
      await makeSound(at("b.flac"), 2, tone(800), 96_000, "-ac", "2"),
      await makeSound(at("c.m4a"), 1, tone(1200), 44_100),
    ];
    const { path, mediaType } = await use("media.concat", { files });
    const { toneAt, seconds } = await listenTo(path);
    expect([mediaType, seconds]).toEqual(["audio/mpeg", expect.closeTo(4, 1)]);
    expect([0.9, 1.05, 2.9, 3.05].map((time) => toneAt(time, TONES))).toEqual([400, 800, 800, 1200]);
    expect(
      (await listenTo((await use("media.concat", { files, crossfade: 0.25 })).path)).seconds,
    ).toBeCloseTo(3.5, 1);
  });

  it("keeps the clips' subtitles, at their new times", async () => {
    const { use, at } = await workshop();
    const video = await makeClip(at("a.mp4"));
    const files = [];
    for (const text of ["One", "<b>Two</b>"])
      files.push(await use("media.subtitle", { video, cues: [{ start: 0.2, end: 0.8, text }] }));
    expect(await subtitlesOf((await use("media.concat", { files })).path)).toBe(
      "1\n00:00:00,200 --> 00:00:00,800\nOne\n\n2\n00:00:01,200 --> 00:00:01,800\n<b>Two</b>",
    );
  });
});
