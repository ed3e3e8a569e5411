import { readFileSync } from "node:fs";
import { join } from "node:path";
import { tool, workflow } from "@replicate-agent/engine";
import { describe, expect, it } from "vitest";
import { status } from "../providers/chat-server.js";
import { tempDir } from "../support/temp.js";
import { LINES, service } from "./service.js";
import { runtimeOn } from "./support.js";
import { APIS, MP3, PNG, sound } from "./wire.js";

const pictures = (count) => status(200, { data: Array(count).fill({ b64_json: PNG.toString("base64") }) });
const whisper = status(200, {
  text: "Good day",
  language: "english",
  duration: 1.5,
  words: [{ word: "Good day", start: 0, end: 1.5 }],
});
const scribe = status(200, {
  text: "Good day",
  language_code: "en",
  language_probability: 1,
  words: [{ text: "Good day", type: "word", start: 0, end: 1.5 }],
});

describe.each(LINES)("%s", (line) => {
  it("saves OpenAI's pictures, and shows a warning", async () => {
    const { openai, requests } = await service(line, [pictures(2)]);
    const { ask, notices } = runtimeOn({ image: { draw: openai.image("gpt-image-1") } });
    const { output } = await ask("draw", { prompt: "A fox", num_outputs: 2, size: "1024x1024", seed: 1 });
    expect(output.value.map(({ path, mediaType }) => [mediaType, readFileSync(path)])).toEqual(
      Array(2).fill(["image/png", PNG]),
    );
    expect(requests[0].body).toMatchObject({ prompt: "A fox", n: 2, size: "1024x1024" });
    expect(notices()).toEqual(["draw: seed is not supported."]);
  });

  it("saves Google's picture", async () => {
    const parts = [{ inlineData: { mimeType: "image/png", data: PNG.toString("base64") } }];
    const { google, requests } = await service(line, [
      status(200, { candidates: [{ content: { parts }, finishReason: "STOP" }] }),
    ]);
    const { ask } = runtimeOn({ image: { draw: google.image("gemini-2.5-flash-image") } });
    const { output } = await ask("draw", { prompt: "A fox", aspect_ratio: "16:9" });
    expect(readFileSync(output.value[0].path)).toEqual(PNG);
    expect(requests[0].body.generationConfig.imageConfig).toEqual({ aspectRatio: "16:9" });
  });

  it("fails when no picture comes", async () => {
    const { openai } = await service(line, [pictures(0)]);
    const { ask } = runtimeOn({ image: { draw: openai.image("gpt-image-1") } });
    expect((await ask("draw", { prompt: "A fox" })).error).toMatchObject({ code: "empty_output" });
  });

  it("binds a picture to an edit with a mask, and then to a language model", async () => {
    const { openai, anthropic, requests } = await service(line, [
      pictures(1),
      pictures(1),
      APIS.anthropic.reply({ text: ["A fox"] }),
    ]);
    const { runtime, picture } = runtimeOn({
      image: { draw: openai.image("gpt-image-1"), edit: openai.image("gpt-image-1") },
      language: { look: anthropic("claude-sonnet-4-5") },
    });
    const steps = [
      "draw",
      { agent: "edit", with: { prompt: "Add a hat", mask_url: picture } },
      { agent: "look", with: { prompt: "What?" } },
    ];
    expect(await runtime.run(workflow(steps), "A fox")).toMatchObject({ output: { value: "A fox" } });
    expect(requests[1].url).toBe("/v1/images/edits");
    const form = await new Response(requests[1].bytes, { headers: requests[1].headers }).formData();
    for (const name of ["image", "mask"])
      expect(Buffer.from(await form.get(name).arrayBuffer())).toEqual(PNG);
    expect(JSON.stringify(requests[2].body)).toContain(PNG.toString("base64"));
  });

  it("binds a language model's picture to an image model", async () => {
    const { openai, google, requests } = await service(line, [
      APIS.google.reply({ picture: true }),
      pictures(1),
    ]);
    const models = {
      language: { sketch: google("gemini-2.5-flash-image") },
      image: { edit: openai.image("gpt-image-1") },
    };
    const { runtime } = runtimeOn(models, { outputType: "image" });
    const result = await runtime.run(
      workflow(["sketch", { agent: "edit", with: { prompt: "Add a hat" } }]),
      "A fox",
    );
    expect(result).toMatchObject({ status: "succeeded" });
    expect(requests[1].bytes.includes(PNG)).toBe(true);
  });

  it("lets a language model's pictures go to a step that takes only files", async () => {
    const { google } = await service(line, [APIS.google.reply({ picture: true })]);
    const { runtime, tools } = runtimeOn(
      { language: { sketch: google("gemini-2.5-flash-image") } },
      { outputType: "image" },
    );
    const files = { type: "array", items: { type: "string", format: "uri" } };
    const inputSchema = { type: "object", properties: { files }, required: ["files"] };
    const count = tool({ name: "count", inputSchema, registry: tools }, (input) => input.files.length);
    expect(await runtime.run(workflow(["sketch", count]), "A fox")).toMatchObject({ output: { value: 1 } });
  });

  it.each([
    ["openai", "tts-1", "whisper-1", whisper],
    ["elevenlabs", "eleven_v3", "scribe_v1", scribe],
  ])("speaks with %s, and transcribes the sound", async (maker, voice, ear, transcript) => {
    const { requests, [maker]: models } = await service(line, [sound, transcript]);
    const { runtime } = runtimeOn({
      speech: { say: models.speech(voice) },
      transcription: { hear: models.transcription(ear) },
    });
    const { output } = await runtime.run(
      workflow([{ agent: "say", with: { voice: "alloy", speed: 1.1 } }, "hear"]),
      "Good day",
    );
    expect(output.value).toEqual({
      text: "Good day",
      segments: [{ text: "Good day", start: 0, end: 1.5 }],
      language: "en",
      duration: 1.5,
    });
    for (const part of ["Good day", "alloy", '"speed":1.1'])
      expect(requests[0].url + requests[0].bytes).toContain(part);
    expect(requests[1].bytes.includes(MP3)).toBe(true);
    expect(requests[1].bytes.includes("audio/mpeg")).toBe(true);
  });

  it("prices a transcription by the seconds of its recording, and sends FLAC under its usual name", async () => {
    const { openai, requests } = await service(line, [whisper]);
    const { ask } = runtimeOn(
      { transcription: { hear: openai.transcription("whisper-1") } },
      { price: { perOutputSecond: 0.02 } },
    );
    const { cost } = await ask("hear", { audio: join(tempDir({ "talk.flac": "fLaC" }), "talk.flac") });
    expect(cost.usd).toBe(0.03);
    expect(requests[0].bytes.includes('filename="audio.flac"')).toBe(true);
  });

  it("refuses a mask that has no picture, or that the model cannot take", async () => {
    const { openai, google, requests } = await service(line);
    const { ask, picture } = runtimeOn({
      image: { edit: openai.image("gpt-image-1"), gemini: google.image("gemini-2.5-flash-image") },
    });
    const masked = { prompt: "Add a hat", mask_url: picture };
    expect((await ask("edit", masked)).error.message).toContain('needs an "image"');
    expect((await ask("gemini", { ...masked, image: picture })).error).toMatchObject({ code: "rejected" });
    expect(requests).toEqual([]);
  });

  it("refuses a recording that is given by URL", async () => {
    const { openai, requests } = await service(line);
    const { ask } = runtimeOn({ transcription: { hear: openai.transcription("whisper-1") } });
    expect((await ask("hear", { audio: "http://127.0.0.1/talk.mp3" })).error.message).toContain(
      "Give it a file",
    );
    expect(requests).toEqual([]);
  });
});

it.each([
  ["write", { max_token: 9 }, "max_tokens"],
  ["draw", { aspect_ration: "1:1" }, "aspect_ratio"],
  ["draw", { num_outputs: 11 }, "num_outputs"],
  ["draw", { size: "large" }, "size"],
  ["say", { vioce: "alloy" }, "voice"],
  ["hear", { audoi: "talk.mp3" }, "audio"],
])("the check refuses %s with %j before an earlier step is paid for", async (agent, constants, named) => {
  const { openai, requests } = await service("v4");
  const { runtime } = runtimeOn({
    language: { first: openai("gpt-4o"), write: openai("gpt-4o") },
    image: { draw: openai.image("gpt-image-1") },
    speech: { say: openai.speech("tts-1") },
    transcription: { hear: openai.transcription("whisper-1") },
  });
  await expect(runtime.run(workflow(["first", { agent, with: constants }]), "Hi")).rejects.toThrow(named);
  expect(requests).toEqual([]);
});
