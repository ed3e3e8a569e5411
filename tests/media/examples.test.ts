import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { recordedModel, textModel } from "@replicate-agent/testing";
import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { cli } from "../support/cli.js";
import { FIXTURES, sampleModels } from "../support/fixtures.js";
import { tempDir } from "../support/temp.js";
import { modelWith, standInWith, URI } from "../support/world.js";
import {
  colourOf,
  coloursOf,
  ffmpeg,
  greysAt,
  HAS_FFMPEG,
  listenTo,
  makeClip,
  makeSound,
  probe,
  tone,
} from "./support.js";

const EXAMPLES = join(import.meta.dirname, "../../examples");
const LLAMA = "meta/meta-llama-3.1-405b-instruct";
const TEXT = { type: "string" };
const WHISPER = { type: "object", properties: { transcription: TEXT, segments: {} } };

/** The model with its real schemas where those are at hand, and otherwise with these inputs. */
function model(name: string, inputs: object, run, output: object = URI) {
  const entry = FIXTURES && sampleModels().find((each) => `${each.owner}/${each.name}` === name);
  return entry ? recordedModel(entry, { run }) : modelWith(name, inputs, run, { output });
}

const plain = (background: string, size = 64) =>
  sharp({ create: { width: size, height: size, channels: 4, background } }).png();

/** A folder in which an example runs with the command in its first comment. */
async function example(name: string, models = [], cwd = tempDir()) {
  const standIn = await standInWith({ models, durationMs: 0 });
  const file = join(EXAMPLES, name);
  const [, line] = /^# +replicate-agent (.*) --offline$/m.exec(readFileSync(file, "utf8"));
  const command = line
    .match(/'[^']*'|\S+/g)
    .map((word) => word.replaceAll("'", "").replace(`examples/${name}`, file));
  const run = async (...args: string[]) => {
    const { events, stderr } = await cli([...args, "--state-dir", "state", "--json"], {
      cwd,
      env: standIn.env,
    });
    expect(
      events().filter(({ type }) => type === "notice"),
      stderr,
    ).toEqual([]);
    return events().at(-1);
  };
  let counted = 0;
  return {
    at: (path: string) => join(cwd, path),
    run,
    start: (...flags: string[]) => run(...command, ...flags),
    standIn,
    bought() {
      const latest = standIn.predictions.slice(counted).map(({ model }) => model.split("/")[1]);
      counted = standIn.predictions.length;
      return latest.sort();
    },
  };
}

describe.skipIf(!HAS_FFMPEG)("the film", () => {
  const SCENES = [
    { picture: "red", motion: "red", narration: "It's a fox, {really}.", hertz: 400, seconds: 1 },
    { picture: "lime", motion: "lime", narration: "The keeper wakes.", hertz: 800, seconds: 3 },
  ];

  it("ends in one MP4, and a redo of a scene buys one picture and one clip", async () => {
    const scratch = tempDir();
    const pictures = new Map<string, string>();
    const { start, run, bought, at } = await example("film.yaml", [
      textModel(LLAMA, { reply: () => JSON.stringify({ scenes: SCENES }) }),
      model(
        "black-forest-labs/flux-1.1-pro",
        { prompt: TEXT, aspect_ratio: TEXT, output_format: TEXT },
        async ({ prompt }, { file }) => {
          const colour = prompt.split("\n").at(-1);
          const url = file("picture.png", await plain(colour).toBuffer());
          pictures.set(url, colour);
          return url;
        },
      ),
      model("minimax/video-01", { prompt: TEXT, first_frame_image: URI }, async (input, { file, id }) => {
        const options = {
          colour: pictures.get(input.first_frame_image),
          size: "320x180",
          fps: 25,
          seconds: 2,
        };
        return file("clip.mp4", readFileSync(await makeClip(join(scratch, `${id}.mp4`), options)));
      }),
      model("jaaari/kokoro-82m", { text: TEXT }, async ({ text }, { file, id }) => {
        const { seconds, hertz } = SCENES.find(({ narration }) => narration === text);
        return file(
          "voice.wav",
          readFileSync(await makeSound(join(scratch, `${id}.wav`), seconds, tone(hertz), 24_000)),
        );
      }),
    ]);

    const { id, approvals } = await start();
    expect([approvals.length, bought()]).toEqual([
      2,
      ["flux-1.1-pro", "flux-1.1-pro", "meta-llama-3.1-405b-instruct"],
    ]);
    expect((await run("runs", "approve", id, "--all")).status).toBe("succeeded");
    expect(bought()).toEqual(["kokoro-82m", "kokoro-82m", "video-01", "video-01"]);

    const film = at("out/film.mp4");
    expect(await coloursOf(film)).toEqual([
      ["red", 50],
      ["lime", 75],
    ]);
    const { toneAt } = await listenTo(film);
    expect([0.9, 1.1, 1.9, 2.05, 4.9].map((time) => toneAt(time, [400, 800]))).toEqual([400, 0, 0, 800, 800]);
    const hasSubtitle = async (time) => {
      const greys = await greysAt(film, time);
      return greys.subarray(320 * 140).some((grey) => Math.abs(grey - greys[0]) > 50);
    };
    expect([await hasSubtitle(0.5), await hasSubtitle(1.5), await hasSubtitle(4.5)]).toEqual([
      true,
      false,
      true,
    ]);

    await run("runs", "redo", id, "scenes[0]/picture", "--note", "blue");
    await run("runs", "approve", id);
    expect(bought()).toEqual(["flux-1.1-pro", "video-01"]);
    expect([readdirSync(at("out")), await coloursOf(film)]).toEqual([
      ["film.mp4"],
      [
        ["blue", 50],
        ["lime", 75],
      ],
    ]);
  });

  it("is rehearsed offline", async () => {
    const { start, run, at } = await example("film.yaml");
    await run("runs", "approve", (await start("--offline")).id, "--all");
    expect(await probe(at("out/film.mp4"))).toMatchObject({
      seconds: expect.closeTo(4, 1),
      video: { codec_name: "h264" },
      audio: { codec_name: "aac" },
    });
  });
});

describe.skipIf(!HAS_FFMPEG)("the podcast's digest", () => {
  it("is made from a recording of two hours and 115 MB, with right times", { timeout: 300_000 }, async () => {
    const cwd = tempDir();
    // A minute has 58 s of speech. Its frames depend on no others, so it can be repeated without being encoded.
    const minute = await makeSound(
      join(cwd, "minute.mp3"),
      60.1,
      `${tone(400)}*lt(t,58)`,
      48_000,
      "-b:a",
      "128k",
      "-reservoir",
      "0",
      "-frames:a",
      "2499",
      "-write_xing",
      "0",
      "-id3v2_version",
      "0",
    );
    writeFileSync(join(cwd, "episode.mp3"), Buffer.concat(Array(120).fill(readFileSync(minute))));
    expect([
      statSync(join(cwd, "episode.mp3")).size > 100e6,
      (await probe(join(cwd, "episode.mp3"))).seconds,
    ]).toEqual([true, expect.closeTo(7200, -0.8)]);
    const period = (await probe(join(cwd, "episode.mp3"))).seconds / 120;

    const sentences = Array.from({ length: 50 }, (_, n) => `Point ${n} was about something worth hearing.`);
    const { start, standIn, at } = await example(
      "podcast-digest.yaml",
      [
        model(
          "openai/whisper",
          { audio: URI },
          ({ audio }) => {
            // The parts have a constant rate, so a part's size gives its length. Its speech ends a second before it does.
            const seconds = standIn.uploads.find(({ url }) => url === audio).size / 16_000;
            return {
              detected_language: "en",
              transcription: "Words.",
              segments: [{ start: seconds - 3, end: seconds - 1, text: " Words." }],
            };
          },
          WHISPER,
        ),
        textModel(LLAMA, {
          reply: ({ prompt }) => (prompt.includes("Transcript:") ? "A point." : sentences.join(" ")),
        }),
        model("jaaari/kokoro-82m", { text: TEXT }, async ({ text }, { file, id }) => {
          if (text.length > 1000) throw new Error("The text is too long.");
          const hertz = 400 + 20 * Number(/\d+/.exec(text)[0]);
          return file(
            "voice.wav",
            readFileSync(await makeSound(join(cwd, `${id}.wav`), 1, tone(hertz), 24_000)),
          );
        }),
      ],
      cwd,
    );
    expect((await start()).status).toBe("succeeded");

    const lines = JSON.parse(readFileSync(at("out/transcript.json"), "utf8"));
    expect(lines.length).toBe(standIn.predictions.filter(({ input }) => input.audio).length);
    expect(lines.at(-1).end).toBeCloseTo(120 * period - 1, 0);
    // Every cut is in a pause, so every part's speech ends where a minute's does.
    for (const { end } of lines) expect(Math.abs((end % period) - 58)).toBeLessThan(1.2);
    expect(readFileSync(at("out/digest.txt"), "utf8")).toBe(sentences.join(" "));

    const read = standIn.predictions.flatMap(({ input }) => input.text ?? []);
    const tones = read.map((text) => 400 + 20 * Number(/\d+/.exec(text)[0])).sort((a, b) => a - b);
    const { toneAt, seconds } = await listenTo(at("out/digest.mp3"));
    expect([seconds, tones.map((_, n) => toneAt(n + 0.5, tones))]).toEqual([expect.closeTo(3, 1), tones]);
  });

  it("is rehearsed offline", async () => {
    const { start, at } = await example("podcast-digest.yaml");
    await ffmpeg("-f", "lavfi", "-i", "sine=d=1000:r=8000", at("episode.mp3"));
    await start("--offline");
    expect(readdirSync(at("out"))).toEqual(["digest.mp3", "digest.txt", "transcript.json"]);
    expect((await probe(at("out/digest.mp3"))).audio.codec_name).toBe("mp3");
  });
});

describe("the catalogue", () => {
  const SIZES = { amazon: [2000, 2000], etsy: [2000, 1500], instagram: [1080, 1350] };
  const shop = async () =>
    tempDir({
      "products.csv": "sku,title,photo,scene\nA 1,Mug,photos/IMG 1.JPG,blue\nB2,Pot,photos/pot.png,lime\n",
      "photos/IMG 1.JPG": await plain("black").jpeg().toBuffer(),
      "photos/pot.png": await plain("white").toBuffer(),
    });

  async function pixelsIn(path: string) {
    const { data, info } = await sharp(path).raw().toBuffer({ resolveWithObject: true });
    const colourAt = (x, y) => colourOf([...data.subarray(3 * (y * info.width + x)).subarray(0, 3)]);
    return [info.width, info.height, colourAt(5, 5), colourAt(info.width / 2, info.height / 2)];
  }

  it("has three sizes and copy for each SKU", async () => {
    const cutout = await plain("red")
      .extend({ top: 32, bottom: 32, left: 32, right: 32, background: "transparent" })
      .toBuffer();
    const { start, at, bought } = await example(
      "catalogue.yaml",
      [
        model("851-labs/background-remover", { image: URI }, (_, { file }) => file("cutout.png", cutout)),
        model(
          "black-forest-labs/flux-1.1-pro",
          { prompt: TEXT, aspect_ratio: TEXT, output_format: TEXT },
          async ({ prompt }, { file }) => file("scene.png", await plain(prompt.split(" ").at(-1)).toBuffer()),
        ),
        textModel("meta/meta-llama-3-70b-instruct", { reply: ({ prompt }) => `A fine ${prompt}.` }),
      ],
      await shop(),
    );
    expect([(await start()).status, bought().length]).toEqual(["succeeded", 6]);

    for (const [sku, title, scene] of [
      ["A 1", "Mug", "blue"],
      ["B2", "Pot", "lime"],
    ]) {
      for (const [market, size] of Object.entries(SIZES))
        expect(await pixelsIn(at(`out/files/${sku}-${market}.jpg`))).toEqual([
          ...size,
          market === "amazon" ? "white" : scene,
          "red",
        ]);
      expect(readFileSync(at(`out/files/${sku}.txt`), "utf8")).toBe(`A fine ${title}.`);
    }
    await start();
    expect(bought()).toEqual([]);
  });

  it("is rehearsed offline", async () => {
    const { start, at } = await example("catalogue.yaml", [], await shop());
    await start("--offline");
    for (const [market, size] of Object.entries(SIZES))
      expect((await pixelsIn(at(`out/files/B2-${market}.jpg`))).slice(0, 2)).toEqual(size);
  });
});
