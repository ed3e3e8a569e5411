import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isFile } from "@replicate-agent/engine";
import { falImageModel } from "@replicate-agent/testing";
import { expect, it } from "vitest";
import { falWorld, PAINTER } from "./support.js";

const TEXT = { type: "string" };
const FILE = { type: "object", properties: { url: TEXT, file_name: TEXT } };
const textOf = (file) => (isFile(file) ? readFileSync(file.path, "utf8") : undefined);
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

it("replaces each file object and nothing else, as the output schema says", async () => {
  const source = { type: "object", properties: { url: TEXT, title: TEXT } };
  const model = falImageModel(PAINTER, {
    output: {
      type: "object",
      properties: {
        video: FILE,
        parts: {
          type: "array",
          items: { type: "object", properties: { mask: { anyOf: [FILE, { type: "null" }] } } },
        },
        source,
        caption: TEXT,
      },
    },
    run(_, { file, partnerFile, id }) {
      const video = partnerFile("a.mp4", "clip");
      return {
        video,
        parts: [{ mask: { url: file("m.png", "mask").url } }, { mask: null }],
        source: { url: video.url, title: id },
        caption: video.url,
      };
    },
  });
  const { run, provider, standIn } = await falWorld({ models: [model] });
  const { video, parts, ...rest } = (await run()).output.value;
  expect([textOf(video), video.mediaType, textOf(parts[0].mask), parts[1]]).toEqual([
    "clip",
    "video/mp4",
    "mask",
    { mask: null },
  ]);
  const { output } = standIn.jobs[0];
  expect(rest).toEqual({ source: output.source, caption: output.caption });
  expect((await provider().describe(PAINTER)).outputSchema.properties).toEqual({
    video: { type: "string", format: "uri" },
    parts: {
      type: "array",
      items: { type: "object", properties: { mask: { type: ["string", "null"], format: "uri" } } },
    },
    source,
    caption: TEXT,
  });
});

it("finds files without a schema, and saves a bare link only from fal's own host", async () => {
  const model = {
    name: "acme/bare",
    openapi: { error: { code: "expansion_failed" } },
    run: (_, { file, partnerFile }) => ({
      mesh: partnerFile("a.glb", "mesh"),
      audio_url: file("a.mp3", "sound").url,
      page_url: partnerFile("a.txt", "page").url,
    }),
  };
  const { mesh, audio_url, page_url } = (
    await (await falWorld({ models: [model] })).run({ prompt: "tea" }, model.name)
  ).output.value;
  expect([textOf(mesh), textOf(audio_url), typeof page_url]).toEqual(["mesh", "sound", "string"]);
});

it("turns sync_mode off where it is the default, and saves the data URI if the user turns it on", async () => {
  const model = falImageModel(PAINTER);
  model.input.properties.sync_mode.default = true;
  const { run, standIn, requestsTo } = await falWorld({ models: [model] });
  const inline = await run({ prompt: "tea", sync_mode: true });
  expect(readFileSync(inline.output.value.images[0].path, "base64")).toBe(
    standIn.jobs[0].output.images[0].url.split(",")[1],
  );
  expect(requestsTo("download")).toEqual([]);
  await run();
  expect(standIn.jobs[1].input).toEqual({ prompt: "tea", sync_mode: false });
});

it("pauses on a failed download, and keeps the job", async () => {
  const { run, resume, standIn } = await falWorld();
  standIn.inject({ route: "download", status: 404 });
  const paused = await run();
  expect(paused).toMatchObject({ status: "paused", error: { code: "unreachable" } });
  expect(isFile((await resume(paused)).output.value.images[0])).toBe(true);
  expect(standIn.jobs).toHaveLength(1);
});

it("uploads files at nested inputs, once each and without their names", async () => {
  const layer = {
    type: "object",
    properties: { image_url: TEXT, preset_url: { ...TEXT, examples: ["canny"] } },
  };
  const properties = {
    layers: { anyOf: [{ type: "array", items: layer }, { type: "null" }] },
    mask_urls: { type: "array", items: TEXT },
  };
  const models = [falImageModel(PAINTER, { input: { type: "object", properties } })];
  const { run, standIn, dir } = await falWorld({ models, files: { "private.png": "photo" } });
  standIn.inject({ route: "upload", status: 503 });
  const path = join(dir, "private.png");
  const { error } = await run({ layers: [{ image_url: path, preset_url: "canny" }], mask_urls: [path] });
  expect(error).toBeUndefined();
  expect(standIn.uploads).toMatchObject([
    { sha256: sha256("photo"), contentType: "image/png", name: expect.stringMatching(/^[0-9a-f]+\.png$/) },
  ]);
  const [{ url }] = standIn.uploads;
  expect(standIn.jobs[0].input).toEqual({
    layers: [{ image_url: url, preset_url: "canny" }],
    mask_urls: [url],
  });
});

it("uploads a file of over 90 MiB in parts, and repeats only a part that fails", async () => {
  const bytes = Buffer.alloc(90 * 2 ** 20 + 1, "eleven long");
  const { run, standIn, dir, requestsTo } = await falWorld({ files: { "big.mp4": bytes } });
  standIn.inject({ route: "upload", skip: 3, drop: true });
  expect((await run({ prompt: "tea", image_url: join(dir, "big.mp4") })).status).toBe("succeeded");
  expect(standIn.uploads).toMatchObject([{ parts: 10, sha256: sha256(bytes) }]);
  expect(requestsTo("upload")).toHaveLength(12);
});

it("passes on its own file by its link, and uploads it once the link is dead", async () => {
  const { run, standIn } = await falWorld();
  const [picture] = (await run()).output.value.images;
  await run({ prompt: "again", image_url: picture });
  expect([standIn.jobs[1].input.image_url, standIn.uploads]).toEqual([
    standIn.jobs[0].output.images[0].url,
    [],
  ]);
  standIn.deleteFiles();
  expect((await run({ prompt: "later", image_url: picture })).status).toBe("succeeded");
  expect(standIn.uploads).toMatchObject([{ sha256: picture.sha256 }]);
});
