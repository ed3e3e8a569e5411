import { falImageModel } from "@replicate-agent/testing";
import { expect, it } from "vitest";
import { falWorld, PAINTER } from "./support.js";

const TEXT = { type: "string" };
const FILE = { type: "object", properties: { url: TEXT } };
const PRICE = { unitPrice: 0.025, unit: "images" };

const modelOf = (category, key, properties) => ({
  category,
  input: { type: "object", properties },
  output: { type: "object", properties: { [key]: FILE } },
});
const PICTURE = modelOf("text-to-image", "image", {
  num_images: { default: 1 },
  image_size: { default: "landscape_4_3" },
  resolution: { default: "1K" },
  image_url: TEXT,
});
const CLIP = modelOf("text-to-video", "video", {
  duration: { enum: ["auto", "4s", "12s"], default: "4s" },
  video_url: TEXT,
});
const SPEECH = modelOf("text-to-speech", "audio", { text: TEXT });

async function quoteOf(model, price) {
  const { provider } = await falWorld({ models: [falImageModel(PAINTER, { ...model, price })] });
  return (await provider().describe(PAINTER)).quote;
}

it.each([
  ["images", "$0.025 per image"],
  ["1000 characters", "$0.025 per 1000 characters"],
])("quotes fal's price in %s", async (unit, summary) => {
  expect(await quoteOf({}, { ...PRICE, unit })).toMatchObject({
    source: "provider",
    perUnit: 0.025,
    summary,
  });
});

it.each([
  ["images", {}, 1, PICTURE],
  ["image", { num_images: 3 }, 3, PICTURE],
  ["images", { resolution: "4K" }, undefined, PICTURE],
  ["megapixels", {}, 1, PICTURE],
  ["megapixels", { image_size: { width: 1500, height: 1500 }, num_images: 2 }, 6, PICTURE],
  ["megapixels", { image_size: "auto" }, undefined, PICTURE],
  ["megapixels", { image_url: "a.png" }, undefined, PICTURE],
  ["seconds", {}, 4, CLIP],
  ["seconds", { duration: "auto" }, 12, CLIP],
  ["seconds", { video_url: "a.mp4" }, undefined, CLIP],
  ["5 seconds", { duration: "12s" }, 3, CLIP],
  ["minutes", {}, 1, CLIP],
  ["videos", {}, 1, CLIP],
  ["videos", { duration: "12s" }, undefined, CLIP],
  ["1000 characters", { text: "a".repeat(1001) }, 2, SPEECH],
  ["1000 characters", {}, undefined, SPEECH],
])("estimates the %s of %j as %s", async (unit, input, units, model) => {
  expect((await quoteOf(model, { unitPrice: 1, unit })).estimate(input)).toBe(units);
});

it.each([
  ["compute seconds", CLIP],
  ["input seconds", CLIP],
  ["seconds", PICTURE],
  ["seconds", SPEECH],
  ["processed megapixels", PICTURE],
  ["units", PICTURE],
  ["1000 tokens", SPEECH],
])("has no estimate for %s that no input can tell", async (unit, model) => {
  expect(Object.keys(await quoteOf(model, { unitPrice: 1, unit }))).toEqual(["source", "perUnit", "summary"]);
});

it("has no quote in another currency", async () => {
  expect(await quoteOf({}, { ...PRICE, currency: "EUR" })).toBeUndefined();
});

it.each([
  { status: 500 },
  { status: 401 },
  { status: 403 },
  { status: 200, body: { prices: "soon" } },
  { hang: true },
])("runs unpriced when the pricing API fails with %j", async (fault) => {
  const { standIn, run } = await falWorld({
    models: [falImageModel(PAINTER, { price: PRICE })],
    provider: { patience: 0.5, idleTimeout: 1 },
  });
  standIn.inject({ route: "pricing", times: Infinity, ...fault });
  expect(await run()).toMatchObject({ status: "succeeded", cost: { usd: 0, unpriced: 1 } });
});

it.each([{ status: 500 }, { hang: true }])(
  "pauses a budget's call while the pricing API fails with %j, and asks again on a resume",
  async (fault) => {
    const { standIn, open, define } = await falWorld({
      models: [falImageModel(PAINTER, { price: PRICE })],
      provider: { patience: 0.5, idleTimeout: 1 },
    });
    const runtime = open();
    const mend = standIn.inject({ route: "pricing", times: Infinity, ...fault });
    const { id, status, error } = await runtime.runAgent(define(PAINTER), { prompt: "tea" }, { budget: 1 });
    expect([status, standIn.jobs]).toEqual(["paused", []]);
    expect(error.message).toContain("pricing API is not answering");

    mend();
    expect(await runtime.resume(id)).toMatchObject({ status: "succeeded", cost: { usd: 0.025 } });
  },
);

it("costs the billed units at the quoted price", async () => {
  const { run } = await falWorld({ models: [falImageModel(PAINTER, { price: PRICE })] });
  expect((await run({ prompt: "tea", num_images: 3 })).cost).toMatchObject({ usd: 0.075, unpriced: 0 });
});
