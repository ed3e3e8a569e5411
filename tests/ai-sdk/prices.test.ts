import { aiSdk } from "@replicate-agent/providers";
import { describe, expect, it } from "vitest";
import { status } from "../providers/chat-server.js";
import { runDirectly } from "../providers/support.js";
import { LINES, service } from "./service.js";
import { APIS, PNG } from "./wire.js";

async function priced(kind, model, input = {}) {
  const provider = aiSdk({ [kind]: { tiny: model } });
  const usage = {};
  await runDirectly(provider, {
    input: { prompt: "Hi", ...input },
    saveFile: async () => "a file",
    reportUsage: (reported) => Object.assign(usage, reported),
  });
  return { quote: (await provider.describe("tiny")).quote, usd: usage.usd };
}

const millionths = (amount) => expect.closeTo(amount / 1e6, 10);

// The rates below are those of the pinned data set, in dollars for a million tokens.
describe.each(LINES)("%s", (line) => {
  it.each([
    ["cached tokens", "responses", {}, 600 * 2.5 + 400 * 1.25 + 50 * 10],
    ["cached tokens", "chat", {}, 600 * 2.5 + 400 * 1.25 + 50 * 10],
    ["cached tokens", "anthropic", {}, 600 * 3 + 400 * 0.3 + 50 * 15],
    ["cached tokens", "google", {}, 600 * 1.25 + 400 * 0.125 + 50 * 10],
    [
      "a long prompt",
      "google",
      { usage: { promptTokenCount: 300_400 } },
      300_000 * 2.5 + 400 * 0.25 + 50 * 15,
    ],
    [
      "a priority call",
      "responses",
      { response: { service_tier: "priority" } },
      600 * 4.25 + 400 * 2.125 + 50 * 17,
    ],
    [
      "writes to the cache",
      "anthropic",
      { usage: { cache_creation_input_tokens: 300, cache_creation: { ephemeral_1h_input_tokens: 100 } } },
      600 * 3 + 400 * 0.3 + 200 * 3.75 + 100 * 6 + 50 * 15,
    ],
  ])("prices %s on %s", async (_, api, turn, amount) => {
    const packages = await service(line, [APIS[api].reply({ text: ["Hi"], ...turn })]);
    expect(await priced("language", APIS[api].model(packages))).toMatchObject({
      quote: { source: "dataset" },
      usd: millionths(amount),
    });
  });

  it("prices a language model's picture at the rate for pictures", async () => {
    const usage = {
      cachedContentTokenCount: 0,
      candidatesTokenCount: 1300,
      candidatesTokensDetails: [{ modality: "IMAGE", tokenCount: 1290 }],
    };
    const { google } = await service(line, [APIS.google.reply({ picture: true, usage })]);
    const { usd } = await priced("language", google("gemini-2.5-flash-image"));
    expect(usd).toEqual(millionths(1000 * 0.3 + 1290 * 30 + 40 * 2.5));
  });

  it("prices an image model by its tokens, and gives no estimate", async () => {
    const usage = {
      input_tokens: 110,
      output_tokens: 4000,
      input_tokens_details: { image_tokens: 100, text_tokens: 10 },
    };
    const { openai } = await service(line, [
      status(200, { data: [{ b64_json: PNG.toString("base64") }], usage }),
    ]);
    const { quote, usd } = await priced("image", openai.image("gpt-image-1"));
    expect(usd).toEqual(millionths(10 * 5 + 100 * 10 + 4000 * 40));
    expect([quote.price, quote.estimate]).toEqual([
      { perMillionInputTokens: 5, perMillionOutputTokens: 40 },
      undefined,
    ]);
  });

  it.each([
    ["another server", { baseURL: "http://127.0.0.1:11434/v1" }, (openai) => openai("gpt-4o")],
    ["an unknown model", {}, (openai) => openai("gpt-nonesuch")],
    [
      "a model whose server cannot be seen",
      {},
      (openai) => ({
        specificationVersion: line,
        provider: "openai.responses",
        modelId: "gpt-4o",
        supportedUrls: {},
        doStream: (call) => openai("gpt-4o").doStream(call),
      }),
    ],
  ])("has no price for %s", async (_, settings, modelOf) => {
    const { openai } = await service(line, [APIS.responses.reply({ text: ["Hi"] })], settings);
    expect(await priced("language", modelOf(openai))).toEqual({ quote: undefined, usd: undefined });
  });

  it("does not quote tokens for speech, whose calls report none", async () => {
    const { openai } = await service(line);
    expect(
      (await aiSdk({ speech: { say: openai.speech("gpt-4o-mini-tts") } }).describe("say")).quote,
    ).toBeUndefined();
  });
});
