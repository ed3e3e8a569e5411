import { writeFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import {
  coloursOf,
  greysAt,
  HAS_FFMPEG,
  listenTo,
  makeClip,
  makeSound,
  packetsOf,
  probe,
  subtitlesOf,
  tone,
  workshop,
} from "./support.js";

describe.skipIf(!HAS_FFMPEG)("media.mux", () => {
  it("copies the pictures, and replaces the clip's sound with a voice that is shorter", async () => {
    const { use, at } = await workshop();
    const video = await makeClip(at("a.mp4"), { seconds: 2, hertz: 400 });
    const { path } = await use("media.mux", { video, audio: await makeSound(at("v.wav"), 1, tone(800)) });
    expect(await packetsOf(path, "v")).toEqual(await packetsOf(video, "v"));
    const { toneAt, seconds } = await listenTo(path);
    expect([seconds, toneAt(0.5, [400, 800]), toneAt(1.5, [400, 800])]).toEqual([
      expect.closeTo(2, 1),
      800,
      0,
    ]);
  });

  it("holds the last frame for a voice that is longer", async () => {
    const { use, at } = await workshop();
    const video = await makeClip(at("a.webm"), { colour: "blue", fps: 10 });
    const { path } = await use("media.mux", { video, audio: await makeSound(at("v.wav"), 3, tone(800)) });
    expect(await coloursOf(path)).toEqual([["blue", 30]]);
    expect((await listenTo(path)).toneAt(2.9, [800])).toBe(800);
  });

  it("repeats music, and ducks it under a voice or under the clip's own sound", async () => {
    const { use, at } = await workshop();
    const video = await makeClip(at("a.mp4"), { seconds: 6, fps: 5 });
    const audio = await makeSound(at("v.wav"), 2, tone(800));
    const music = await makeSound(at("m.wav"), 1, tone(200));
    const voiced = await use("media.mux", { video, audio });
    for (const input of [
      { video, audio, music },
      { video: voiced, music },
    ]) {
      const { level, seconds } = await listenTo((await use("media.mux", input)).path);
      expect(seconds).toBeCloseTo(6, 1);
      expect(level(800, 1.5)).toBeGreaterThan(0.15);
      expect(level(200, 4.5)).toBeGreaterThan(0.08);
      expect(level(200, 1.5)).toBeLessThan(level(200, 4.5) / 3);
    }
    expect((await listenTo((await use("media.mux", { video, music })).path)).level(200, 4.5)).toBeGreaterThan(
      0.15,
    );
  });
});

describe.skipIf(!HAS_FFMPEG)("media.subtitle", () => {
  const MARKUP = String.raw`It's "5", {\an8}{x} <b>a</b> & C:\new %{pts}; [v]`;
  const SRT =
    "1\n00:00:00,200 --> 00:00:00,900\nCafé <i>open</i>\nif a < b\n\n2\n00:00:01,000 --> 00:00:01,500\n42\n";
  const READ =
    "1\n00:00:00,200 --> 00:00:00,900\nCafé open\nif a < b\n\n2\n00:00:01,000 --> 00:00:01,500\n42";

  it("adds a track to copied streams, in which markup stays text", async () => {
    const { use, at } = await workshop();
    const video = await makeClip(at("a.mp4"), { seconds: 2, hertz: 400 });
    const cues = [
      { start: 1, end: 9, text: "Last\n\n1\n00:00:00,000 --> 00:00:09,000" },
      { start: 0, end: 1, text: MARKUP, id: 7 },
    ];
    const { path } = await use("media.subtitle", { video, cues });

    for (const stream of ["v", "a"] as const)
      expect(await packetsOf(path, stream)).toEqual(await packetsOf(video, stream));
    const { subtitle, seconds } = await probe(path);
    expect([subtitle.codec_name, seconds]).toEqual(["mov_text", expect.closeTo(2, 1)]);
    expect((await subtitlesOf(path)).replaceAll("\u2060", "")).toContain(
      `00:00:01,000\n${MARKUP}\n\n2\n00:00:01,000 --> 00:00:02,0`,
    );
  });

  it("shows cues that overlap together in a track, each for its whole time", async () => {
    const { use, at } = await workshop();
    const video = await makeClip(at("a.mp4"), { seconds: 2 });
    const cues = [
      { start: 0, end: 1.5, text: "Ann" },
      { start: 0.5, end: 1, text: "Bo" },
    ];
    expect((await subtitlesOf((await use("media.subtitle", { video, cues })).path)).split("\n\n")).toEqual([
      "1\n00:00:00,000 --> 00:00:00,500\nAnn",
      "2\n00:00:00,500 --> 00:00:01,000\nAnn\nBo",
      "3\n00:00:01,000 --> 00:00:01,500\nAnn",
    ]);
  });

  it("draws each cue at the bottom while it lasts, markup included", async () => {
    const { use, at } = await workshop();
    const video = await makeClip(at("a.mp4"), { colour: "black", size: "640x360", seconds: 4, fps: 5 });
    const cues = ["a", String.raw`{\an8}a`, String.raw`a\N\N\Na`].map((text, n) => ({
      start: n,
      end: n + 0.9,
      text,
    }));
    const { path } = await use("media.subtitle", { video, cues, burn: true });

    const drawn = [];
    for (const time of [0.4, 1.4, 2.4, 3.4]) {
      const lit = [...(await greysAt(path, time))].flatMap((grey, pixel) => (grey > 128 ? [pixel] : []));
      expect(lit.filter((pixel) => pixel < 640 * 300)).toEqual([]);
      drawn.push(lit.length);
    }
    expect(drawn[0]).toBeGreaterThan(10);
    expect(Math.min(drawn[1], drawn[2])).toBeGreaterThan(3 * drawn[0]);
    expect(drawn[3]).toBe(0);
  });

  it("breaks a text with no spaces, which would run off the picture", async () => {
    const { use, at } = await workshop();
    const video = await makeClip(at("a.mp4"), { colour: "black", size: "180x320" });
    const { path } = await use("media.subtitle", {
      video,
      cues: [{ start: 0, end: 1, text: "abcde".repeat(16) }],
      burn: true,
    });
    const columns = [...(await greysAt(path, 0.5))].flatMap((grey, pixel) =>
      grey > 128 ? [pixel % 180] : [],
    );
    expect([Math.min(...columns) > 5, Math.max(...columns) < 175, columns.length > 100]).toEqual([
      true,
      true,
      true,
    ]);
  });

  it.each([
    ["SRT", SRT],
    ["SRT with a byte order mark and CRLF", `\uFEFF${SRT.replaceAll("\n", "\r\n")}`],
    ["SRT in UTF-16", Buffer.from(`\uFEFF${SRT}`, "utf16le")],
    ["SRT with no blank lines", SRT.replace("\n\n", "\n")],
    [
      "VTT",
      "WEBVTT\n\nNOTE x\n\nfirst\n00:00.200 --> 00:00.900 align:start\n<v Ann>Café open\nif a &lt; b\n\n00:01.000 --> 00:01.500\n42",
    ],
  ])("reads %s", async (_, content) => {
    const { use, at } = await workshop({ files: { "it's, [a]: b.txt": content } });
    const video = await makeClip(at("a.mp4"), { seconds: 2 });
    expect(
      await subtitlesOf((await use("media.subtitle", { video, subtitles: at("it's, [a]: b.txt") })).path),
    ).toBe(READ);
  });

  it("reads the text of an SRT, as a model gives it", async () => {
    const { use, at } = await workshop();
    const video = await makeClip(at("a.mp4"), { seconds: 2 });
    expect(await subtitlesOf((await use("media.subtitle", { video, subtitles: SRT })).path)).toBe(READ);
  });

  it.each([
    [Buffer.from(SRT, "latin1"), "is not UTF-8 text"],
    ["Just words", "has no cues in SRT or VTT"],
    [SRT.replace(" --> 00:00:01", " -> 00:00:01"), "has times on line 7 that cannot be read"],
    [SRT.replace("01,500", "00,500"), "has a cue on line 7 that ends before it starts"],
  ])("refuses a file that %#", async (content, problem) => {
    const { refusal, at } = await workshop();
    writeFileSync(at("a.srt"), content);
    const video = await makeClip(at("a.mp4"));
    expect(await refusal("media.subtitle", { video, subtitles: at("a.srt") })).toContain(
      `${at("a.srt")} ${problem}`,
    );
  });
});
