import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { tool, workflow } from "@replicate-agent/engine";
import { aiSdk } from "@replicate-agent/providers";
import { afterEach, describe, expect, it, vi } from "vitest";
import { status } from "../providers/chat-server.js";
import { LINES, service } from "./service.js";
import { runtimeOn } from "./support.js";
import { APIS } from "./wire.js";

afterEach(() => vi.unstubAllEnvs());

/** A key stays hidden for the rest of the process, so each test needs one that no other has used. */
const newKey = () => `k${randomUUID()}`;

/** The words in the state folder and in the events. The rest of the database's bytes would only clutter a failure. */
function tracesOf({ stateDir, events }) {
  const files = readdirSync(stateDir, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const texts = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1"));
  return [...texts, JSON.stringify(events)].join().replaceAll(/[^ -~]+/g, " ");
}

/** What the SDK's `wrapLanguageModel` makes: the same model, with its settings out of sight. */
const wrapped = (model) => ({
  specificationVersion: model.specificationVersion,
  provider: model.provider,
  modelId: model.modelId,
  supportedUrls: {},
  doStream: (call) => model.doStream(call),
});

describe.each(LINES)("%s", (line) => {
  async function expectHidden(api, key, settings, wrap = (model) => model) {
    const replies = [
      APIS[api].reply({ text: [`Answer ${key}`] }),
      status(400, { error: { message: `Problem ${key}` } }),
    ];
    const packages = await service(line, replies, settings);
    const world = runtimeOn({ language: { tiny: wrap(APIS[api].model(packages)) } });
    for (const prompt of ["One", "Two"]) await world.ask("tiny", { prompt });
    expect(JSON.stringify(packages.requests[0].headers)).toContain(key);
    expect(tracesOf({ ...world, events: [] })).toMatch(/Answer \[.*Problem \[/s);
    expect(tracesOf(world)).not.toContain(key);
  }

  it.each(Object.keys(APIS))(
    "keeps the key of %s out of the store, in an answer and in an error",
    async (api) => {
      const apiKey = newKey();
      await expectHidden(api, apiKey, { apiKey });
    },
  );

  it("hides a key in a header of the user's", async () => {
    const key = newKey();
    await expectHidden("chat", key, { headers: { "Helicone-Auth": `Bearer ${key}` } });
  });

  it("hides a wrapped model's key if it is in the usual variable", async () => {
    const key = newKey();
    vi.stubEnv("GOOGLE_GENERATIVE_AI_API_KEY", key);
    await expectHidden("google", key, { apiKey: undefined }, wrapped);
  });

  it("hides the key of a model that the run never uses", async () => {
    const apiKey = newKey();
    const { elevenlabs } = await service(line, [], { apiKey });
    const world = runtimeOn({ speech: { say: elevenlabs.speech("eleven_v3") } });
    const leak = tool({ name: "leak", registry: world.tools }, () => `Found ${apiKey}`);
    await world.runtime.run(workflow([leak]), {});
    const traces = tracesOf(world);
    expect(traces).toContain("Found [");
    expect(traces).not.toContain(apiKey);
  });

  it("refuses a missing key in the check and in doctor, but not before it is needed", async () => {
    vi.stubEnv("ANTHROPIC_API_KEY", undefined);
    const { anthropic, requests } = await service(line, [], { apiKey: undefined });
    const { ask, provider } = runtimeOn({ language: { tiny: anthropic("claude-sonnet-4-5") } });
    await expect(ask("tiny", { prompt: "Hi" })).rejects.toThrow("ANTHROPIC_API_KEY");
    await expect(provider.doctor()).rejects.toMatchObject({ code: "unauthenticated" });
    expect(requests).toEqual([]);
  });

  it("does not quote a key that no header can hold", async () => {
    const key = newKey();
    const { openai } = await service(line, [], { apiKey: `${key}\nmore` });
    await expect(aiSdk({ language: { tiny: openai("gpt-4o") } }).describe("tiny")).rejects.toMatchObject({
      code: "unauthenticated",
      message: expect.not.stringContaining(key),
    });
  });

  it("has a doctor that sends nothing, and says what it did not test", async () => {
    const { openai, requests } = await service(line);
    const plain = openai("gpt-4o");
    expect(await aiSdk({ language: { plain } }).doctor()).toMatch(
      /^every model has a key; .* were not tested/,
    );
    expect(await aiSdk({ language: { plain, logged: wrapped(plain) } }).doctor()).toMatch(
      /^no key could be seen for logged;/,
    );
    expect(requests).toEqual([]);
  });
});
