import { aiSdk } from "@replicate-agent/providers";
import { expect, it } from "vitest";
import { flaggedLines, wrongLines } from "../types/compile.js";
import { service } from "./service.js";

it.each([
  [
    ({ openai }) => ({ language: { old: Object.assign(openai("m"), { specificationVersion: "v2" }) } }),
    '"old" has specification v2',
  ],
  [
    ({ openai }) => ({ language: { twin: openai("m") }, image: { twin: openai.image("m") } }),
    '"twin" has a name that is used twice',
  ],
  [() => ({ language: { id: "openai/gpt-4o" } }), '"id" is not a model object'],
  [({ openai }) => ({ language: { maker: openai } }), '"maker" is not a model object'],
  [({ openai }) => ({ image: { chat: openai("m") } }), '"chat" belongs under language'],
  [({ openai }) => ({ speech: { draw: openai.image("m") } }), '"draw" belongs under image'],
  [({ openai }) => ({ language: { ear: openai.transcription("m") } }), '"ear" is another kind of model'],
  [({ openai }) => ({ speech: { vectors: openai.embedding("m") } }), '"vectors" is another kind of model'],
  [({ openai }) => ({ images: { draw: openai.image("m") } }), 'unknown option "images"'],
  [() => ({ name: "empty" }), "at least one model"],
])("refuses wrong options %#", async (optionsOf, message) => {
  const options = optionsOf(await service("v4"));
  expect(() => aiSdk(options)).toThrow(message);
});

it("suggests a model's name", async () => {
  const { openai } = await service("v4");
  await expect(aiSdk({ language: { writer: openai("m") } }).describe("writter")).rejects.toMatchObject({
    code: "unknown_model",
    message: expect.stringContaining('"writer"'),
  });
});

it.each(["", "-v3"])(
  "has types that take the real models of @ai-sdk/*%s, each under its own kind",
  (suffix) => {
    const source = `
import { anthropic } from "@ai-sdk/anthropic${suffix}";
import { elevenlabs } from "@ai-sdk/elevenlabs${suffix}";
import { google } from "@ai-sdk/google${suffix}";
import { openai } from "@ai-sdk/openai${suffix}";
import { aiSdk } from "@replicate-agent/providers";

aiSdk({ language: { a: openai("m"), b: openai.chat("m"), c: anthropic("m"), d: google("m") } });
aiSdk({ image: { a: openai.image("m"), b: google.image("m") } });
aiSdk({ speech: { a: openai.speech("m"), b: elevenlabs.speech("m") } });
aiSdk({ transcription: { a: openai.transcription("m"), b: elevenlabs.transcription("m") } });

aiSdk({ language: { a: "openai/gpt-4o" } }); // wrong
aiSdk({ language: { a: openai.image("m") } }); // wrong
aiSdk({ image: { a: openai("m") } }); // wrong
aiSdk({ speech: { a: openai.transcription("m") } }); // wrong
aiSdk({ transcription: { a: openai.speech("m") } }); // wrong
`;
    expect(flaggedLines(source)).toEqual(wrongLines(source));
  },
);
