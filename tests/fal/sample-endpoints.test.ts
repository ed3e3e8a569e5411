import { statSync } from "node:fs";
import { join } from "node:path";
import { isFile } from "@replicate-agent/engine";
import { recordedFalModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { FIXTURES } from "../support/fixtures.js";
import { falWorld, sampleEndpoints } from "./support.js";

const ENDPOINTS = sampleEndpoints();
const NO_INPUT_SCHEMA = [
  "openrouter/router/openai/v1/chat/completions",
  "fal-ai/decart/lucy-5b/image-to-video",
];
const NO_FILE_SCHEMA = [...NO_INPUT_SCHEMA, "fal-ai/patina/material"];

const sampleWorld = (price?) =>
  falWorld({
    models: ENDPOINTS.map((record) => recordedFalModel(record, { price })),
    files: { "in.png": "picture" },
  });

/** The required inputs, with a local file wherever the schema asks for one, so that no recorded URL is ever used. */
function validInput(schema, path) {
  const valueFor = (field) =>
    field.items ? [valueFor(field.items)] : field.format === "uri" ? path : "a lighthouse";
  return Object.fromEntries(
    (schema.required ?? ["prompt"]).map((name) => [name, valueFor(schema.properties?.[name] ?? {})]),
  );
}

/** Gives each file in a value, with the schema that describes its place. */
function filesWithSchemas(value, schema) {
  if (isFile(value)) return [[value, schema]];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, part]) =>
    filesWithSchemas(part, schema?.items ?? schema?.properties?.[key]),
  );
}

describe.skipIf(!FIXTURES)("fal's recorded endpoints", () => {
  it("are all in the sample", () => expect(ENDPOINTS).toHaveLength(25));

  it.each(ENDPOINTS.map((record) => [record.endpoint_id, record.metadata.category]))(
    "%s is described, and runs",
    async (model, category) => {
      const { provider, run, standIn, dir } = await sampleWorld();
      const info = await provider().describe(model);
      expect(JSON.stringify(info)).not.toMatch(/"(\$ref|allOf)"/);
      expect([info.page, info.inputSchema.properties === undefined]).toEqual([
        `https://fal.ai/models/${model}`,
        NO_INPUT_SCHEMA.includes(model),
      ]);

      const { output, error } = await run(validInput(info.inputSchema, join(dir, "in.png")), model);
      expect(error).toBeUndefined();
      expect(JSON.stringify(standIn.jobs[0].input)).not.toContain(dir);
      expect(JSON.stringify(output.value)).not.toMatch(/https?:|data:/);
      const files = filesWithSchemas(output.value, info.outputSchema);
      expect(files.length > 0).toBe(!["llm", "speech-to-text"].includes(category));
      for (const [file, schema] of files) {
        expect(statSync(file.path).size).toBeGreaterThan(0);
        if (!NO_FILE_SCHEMA.includes(model)) expect(schema.format).toBe("uri");
        if (!category.endsWith("3d")) expect(file.mediaType.split("/")[0]).toBe(info.outputType);
      }
    },
  );

  it.each([
    ["fal-ai/flux/schnell", { prompt: "tea", num_imags: 2 }, 'Did you mean "num_images"'],
    ["fal-ai/nano-banana-2", { prompt: "tea", aspect_ratio: "16:10" }, "must be one of"],
    ["fal-ai/flux/schnell", { prompt: "tea", image_size: "sqare" }, "image_size"],
    ["fal-ai/kling-video/v2.5-turbo/pro/image-to-video", { prompt: "tea" }, "image_url"],
  ])("%s refuses %j before anything is spent", async (model, input, message) => {
    const { run, requestsTo } = await sampleWorld();
    await expect(run(input, model)).rejects.toThrow(message);
    expect(requestsTo("submit")).toEqual([]);
  });

  it("uploads the file of an endpoint whose schema is broken", async () => {
    const { run, standIn, dir } = await sampleWorld();
    await run({ prompt: "tea", image_url: join(dir, "in.png") }, "fal-ai/decart/lucy-5b/image-to-video");
    expect(standIn.jobs[0].input).toEqual({ prompt: "tea", image_url: standIn.uploads[0].url });
  });

  it("sends files in nested inputs, a preset's name, a null that has a meaning, and a sync_mode that is no flag", async () => {
    const { run, standIn, dir } = await sampleWorld();
    const path = join(dir, "in.png");
    const control = { control_method_url: "canny", image_control_type: "spatial" };
    await run(
      {
        prompt: "tea",
        easycontrols: [{ ...control, image_url: path }],
        fill_image: { fill_image_url: path },
      },
      "fal-ai/flux-general",
    );
    await run({ audio_url: path, language: null }, "fal-ai/wizper");
    await run({ audio_url: path, video_url: path }, "fal-ai/sync-lipsync/v2");
    const [first, second, third] = standIn.uploads.map(({ url }) => url);
    expect(standIn.jobs.map(({ input, status }) => [status, input])).toEqual([
      [
        "succeeded",
        {
          prompt: "tea",
          easycontrols: [{ ...control, image_url: first }],
          fill_image: { fill_image_url: first },
        },
      ],
      ["succeeded", { audio_url: second, language: null }],
      ["succeeded", { audio_url: third, video_url: third }],
    ]);
  });

  it.each([
    ["fal-ai/flux/schnell", "megapixels", 1],
    ["fal-ai/veo3.1", "seconds", 8],
    ["bytedance/seedance-2.0/reference-to-video", "seconds", 15],
    ["fal-ai/elevenlabs/sound-effects/v2", "seconds", 22],
    ["fal-ai/topaz/upscale/video", "seconds", undefined],
    ["fal-ai/patina/material", "megapixels", undefined],
  ])("counts the default input of %s, in %s, as %s", async (model, unit, units) => {
    const { provider } = await sampleWorld({ unitPrice: 1, unit });
    expect((await provider().describe(model)).quote.estimate?.({ prompt: "tea" })).toBe(units);
  });
});
