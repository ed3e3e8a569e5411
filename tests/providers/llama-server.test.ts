import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openaiCompatible } from "@replicate-agent/providers";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { runDirectly, writerOn } from "./support.js";
import { tinyGguf, tokenId } from "./tiny-gguf.js";

const { LLAMA_SERVER } = process.env;
const KEY = "a-key-for-this-test";

/** Sampling that can write only these letters, since noise is seldom valid text. */
const LETTERS = { logit_bias: [..."abcdefgh"].map((letter) => [tokenId(letter), 100]) };

const WEATHER = {
  name: "weather",
  description: "Tells the weather.",
  parameters: {
    type: "object",
    properties: { city: { enum: ["Oslo", "Lima"] } },
    required: ["city"],
    additionalProperties: false,
  },
};

describe.skipIf(!LLAMA_SERVER)("a real llama.cpp server", () => {
  let dir: string;
  let server: ReturnType<typeof spawn>;
  let origin: string;
  const llama = (options = {}) => openaiCompatible({ baseUrl: `${origin}/v1`, apiKey: KEY, ...options });

  beforeAll(async () => {
    dir = mkdtempSync(join(tmpdir(), "llama-server-"));
    const model = join(dir, "tiny.gguf");
    writeFileSync(model, tinyGguf());
    const address = ["--host", "127.0.0.1", "--port", "0"];
    server = spawn(LLAMA_SERVER, [
      "-m",
      model,
      ...address,
      "--api-key",
      KEY,
      "--jinja",
      "-t",
      "1",
      "-np",
      "1",
    ]);
    origin = await new Promise((resolve, reject) => {
      let log = "";
      const read = (text) => {
        log += text;
        const [, url] = /listening on (http:\S+)\s/.exec(log) ?? [];
        if (url) resolve(url);
      };
      server.stdout.on("data", read);
      server.stderr.on("data", read);
      server.on("error", reject).on("exit", () => reject(new Error(log)));
    });
    await vi.waitUntil(async () => (await fetch(`${origin}/health`)).ok, 30_000);
  });

  afterAll(() => {
    server?.kill("SIGKILL");
    rmSync(dir, { recursive: true, force: true });
  });

  it("streams a reply under any model name, prices its tokens and flags its limit", async () => {
    const price = { perMillionInputTokens: 0, perMillionOutputTokens: 1_000_000 };
    const { ask, chunks, notices } = writerOn(llama(), { price, systemPrompt: "Be brief." });
    const { output, cost } = await ask({ prompt: "Hi", max_tokens: 12, extra_body: LETTERS });
    expect(output.value).toMatch(/^[a-h]{12}$/);
    expect(chunks()).toEqual([...output.value]);
    expect(cost.usd).toBe(12);
    expect(notices()).toEqual([expect.stringContaining("token limit")]);
  });

  it("repeats itself for a seed, and ends at a stop", async () => {
    const { ask, notices } = writerOn(llama());
    const text = async (input) =>
      (await ask({ prompt: "Hi", temperature: 1, top_p: 1, max_tokens: 30, extra_body: LETTERS, ...input }))
        .output.value;
    const whole = await text({ seed: 1 });
    expect(await text({ seed: 1 })).toBe(whole);
    expect(await text({ seed: 2 })).not.toBe(whole);
    const stop = whole.slice(10, 14);
    expect(await text({ seed: 1, stop })).toBe(whole.slice(0, whole.indexOf(stop)));
    expect(notices()).toHaveLength(3);
  });

  it("holds noise to an output schema", async () => {
    const { ask } = writerOn(llama(), { outputSchema: WEATHER.parameters });
    const { output, error } = await ask({ prompt: "Name a city.", seed: 1, max_tokens: 500 });
    expect(error).toBeUndefined();
    expect(output.value).toEqual({ city: expect.stringMatching(/^(Oslo|Lima)$/) });
  });

  it("streams a tool call, and reads it back with its result", async () => {
    const inputTokens = [];
    const turn = (turns, input) =>
      runDirectly(llama(), {
        input: { prompt: "Is it raining?", seed: 1, ...input },
        chat: { tools: [WEATHER], turns },
        reportUsage: (usage) => inputTokens.push(usage.inputTokens),
      });
    // The server's grammar allows the end of the turn only after a call, and then the bias takes it.
    const logit_bias = [
      [tokenId("<tool_call>\n"), 50],
      [tokenId("<|im_end|>"), 100],
    ];
    const forced = { tool_choice: "required", logit_bias };
    const { text, calls } = await turn([], { max_tokens: 500, extra_body: forced });
    expect(calls).toEqual([{ id: expect.any(String), name: "weather", arguments: expect.any(String) }]);
    expect(JSON.parse(calls[0].arguments)).toEqual({ city: expect.stringMatching(/^(Oslo|Lima)$/) });

    const answered = [{ text, calls: [{ ...calls[0], result: "x".repeat(200) }] }];
    const reply = await turn(answered, { max_tokens: 5, extra_body: LETTERS });
    expect(reply).toEqual({ text: expect.stringMatching(/^[a-h]{5}$/), calls: [] });
    expect(inputTokens[1]).toBeGreaterThan(inputTokens[0] + 200);
  });

  it("takes an earlier tool call whose arguments were malformed", async () => {
    const calls = [{ id: "a", name: "weather", arguments: '{"city": "Os', result: "That is not JSON." }];
    const reply = await runDirectly(llama(), {
      input: { prompt: "Is it raining?", max_tokens: 5, extra_body: LETTERS },
      chat: { tools: [WEATHER], turns: [{ text: "", calls }] },
    });
    expect(reply.text).toMatch(/^[a-h]{5}$/);
  });

  it("is stopped in the middle of a reply", async () => {
    const controller = new AbortController();
    const running = runDirectly(llama(), {
      input: { prompt: "Hi", max_tokens: 1900, extra_body: LETTERS },
      signal: controller.signal,
      onChunk: () => controller.abort(new Error("Enough")),
    });
    await expect(running).rejects.toThrow("Enough");
  });

  it("refuses a wrong key", async () => {
    const running = runDirectly(llama({ apiKey: "wrong" }));
    await expect(running).rejects.toMatchObject({ code: "unauthenticated", retryable: false });
  });

  it("refuses a prompt longer than its context, for good", async () => {
    const { error } = await writerOn(llama()).ask("x".repeat(5000));
    expect(error).toMatchObject({ retryable: false, message: expect.stringContaining("context size") });
  });

  it("says that this model takes no pictures", async () => {
    const { error } = await writerOn(llama()).ask({ prompt: "Hi", image: "data:image/png;base64,AAAA" });
    expect(error.message).toContain("image input is not supported");
  });
});
