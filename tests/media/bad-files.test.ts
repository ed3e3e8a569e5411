import { once } from "node:events";
import { copyFileSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { workflow } from "@replicate-agent/engine";
import { openSqliteStore } from "@replicate-agent/store-sqlite";
import sharp from "sharp";
import { describe, expect, it, onTestFinished } from "vitest";
import { modelWith, URI, WRITER } from "../support/world.js";
import { coloursOf, HAS_FFMPEG, makeClip, makeSound, tone, workshop } from "./support.js";

describe.skipIf(!HAS_FFMPEG)("a file from a user or a model", () => {
  it("is refused in one sentence, before anything is spent, if it is damaged or of the wrong kind", async () => {
    const { runtime, standIn, at } = await workshop({
      files: { "words.mp4": "not a clip", "empty.mp4": "" },
    });
    for (const [name, args] of [
      ["no-index.mp4", []],
      ["half.mp4", ["-movflags", "faststart"]],
      ["half.webm", []],
    ]) {
      const bytes = readFileSync(await makeClip(at(name), { seconds: 5, hertz: 400, args }));
      writeFileSync(at(name), bytes.subarray(0, bytes.length * 0.6));
    }
    await makeSound(at("voice.wav"), 1, tone(400));
    await sharp({ create: { width: 9, height: 9, channels: 3, background: "red" } }).toFile(at("photo.jpg"));

    for (const [name, problem] of [
      ["words.mp4", "is cut short, or is not a clip or a sound"],
      ["empty.mp4", "is empty"],
      ["no-index.mp4", "is cut short, or is not a clip or a sound"],
      ["half.mp4", "is cut short, so it cannot be read to its end"],
      ["half.webm", "is cut short, so it cannot be read to its end"],
      ["voice.wav", "is a sound, not a clip"],
      ["photo.jpg", "is a picture, not a clip or a sound"],
    ]) {
      const steps = [{ agent: WRITER }, { id: "still", tool: "media.frame", with: { file: "${{ clip }}" } }];
      const error = await runtime
        .run(workflow(steps), { prompt: "tea", clip: at(name) })
        .catch((error) => error);
      expect(error.message).toMatch(/^[^\n]*step "still": /);
      expect(error.message.split('"still": ')[1]).toBe(`${at(name)} ${problem}.`);
    }
    expect(standIn.predictions).toEqual([]);
  });

  it("cannot make ffmpeg read another file or the network, if it is really a playlist", async () => {
    let playlist = "";
    const maker = modelWith(
      "acme/maker",
      { prompt: { type: "string" } },
      (_, { file }) => file("clip.mp4", playlist),
      { output: URI },
    );
    const { runtime, at } = await workshop({ models: [maker] });
    const secret = await makeClip(at("private.ts"));
    let requests = 0;
    const server = createServer((_, response) => response.end(readFileSync(secret), () => ++requests)).listen(
      0,
      "127.0.0.1",
    );
    onTestFinished(() => void server.close());
    await once(server, "listening");

    const hls = (url) =>
      `#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:1,\n${url}\n#EXT-X-ENDLIST\n`;
    for (playlist of [
      hls(secret),
      hls(`http://127.0.0.1:${server.address().port}/a.ts`),
      "ffconcat version 1.0\nfile private.ts\n",
    ]) {
      const { error } = await runtime.run(
        workflow([{ agent: "acme/maker" }, { tool: "media.concat" }]),
        "a clip",
      );
      expect(error.message).toMatch(
        /^\/\S+\.mp4 is (a playlist, not|cut short, or is not) a clip or a sound\.$/,
      );
    }
    expect(requests).toBe(0);
  });

  it("may have any name, and so may the state folder", async () => {
    const { open, at } = await workshop();
    const odd = `-i it's "a", {b}; [c] %d:\\ $(d)`;
    copyFileSync(await makeClip(at("plain.mp4")), at(`${odd}.mp4`));
    const store = openSqliteStore(join(at(odd), "state"));
    onTestFinished(() => store.close());
    const steps = [
      { tool: "media.concat", with: { files: [at(`${odd}.mp4`), at("plain.mp4")] } },
      { tool: "media.subtitle", with: { burn: true, cues: [{ start: 0, end: 1, text: odd }] } },
      { tool: "media.split", with: { max_seconds: 1.5 } },
      { tool: "media.concat", inputMap: { files: "[part.file for part in output]" } },
    ];
    const { error, output } = await open({ store }).run(workflow(steps), {});
    expect([error, await coloursOf(output.value.path)]).toEqual([undefined, [["red", 48]]]);
  });

  it("is not fetched from a URL", async () => {
    const { refusal, standIn } = await workshop();
    expect(await refusal("media.probe", { file: `${standIn.url}/a.mp4` })).toContain("fetch no URLs");
    expect(standIn.requests).toEqual([]);
  });
});

it("shows the step that splits a recording which is too large to upload", async () => {
  const listener = modelWith("acme/listener", { audio: URI }, () => "words");
  const { runtime, at } = await workshop({ models: [listener], files: { "talk.mp3": "" } });
  truncateSync(at("talk.mp3"), 100_000_001);
  const run = runtime.run(workflow([{ agent: "acme/listener", inputMap: { audio: "talk" } }]), {
    talk: at("talk.mp3"),
  });
  await expect(run).rejects.toThrow(
    '- { id: parts, tool: media.split, with: { file: "${{ talk }}", max_megabytes: 99.9 } }',
  );
});
