import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import tls from "node:tls";
import { promisify } from "node:util";
import { openaiCompatible } from "@replicate-agent/providers";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { finish, startChatServer, stream } from "./chat-server.js";
import { clearProxyVariables, resolveNames } from "./network.js";
import { runDirectly } from "./support.js";

clearProxyVariables();

const OPENAI = "https://api.openai.com/v1";
const ANTHROPIC = "https://api.anthropic.com/v1";

/** With no probe, `describe` sends nothing. */
const infoOf = (baseUrl, model) => openaiCompatible({ baseUrl, probe: false }).describe(model);
const quoteOf = async (baseUrl, model) => (await infoOf(baseUrl, model)).quote;
const millionths = (amount) => expect.closeTo(amount / 1e6, 10);

// The rates below are those of the pinned data set, in dollars for a million tokens.
describe("a quote", () => {
  it("gives the rates, their source and the host's price list", async () => {
    const manifest = join(
      import.meta.dirname,
      "../../packages/providers/node_modules/@pydantic/genai-prices/package.json",
    );
    const { name, version } = JSON.parse(readFileSync(manifest, "utf8"));
    expect(await infoOf(ANTHROPIC, "claude-sonnet-4-5")).toMatchObject({
      page: expect.stringContaining("anthropic.com"),
      quote: {
        source: "dataset",
        asOf: `${name} ${version}`,
        summary:
          "$3 per million input tokens and $15 per million output tokens, more above 200,000 input tokens",
        price: { perMillionInputTokens: 3, perMillionOutputTokens: 15 },
      },
    });
  });

  it.each([
    ["https://api.cerebras.ai/v1", "gpt-oss-120b"],
    ["https://api.deepseek.com", "deepseek-chat"],
    ["https://api.fireworks.ai/inference/v1", "accounts/fireworks/models/gpt-oss-120b"],
    ["https://api.groq.com/openai/v1", "llama-3.3-70b-versatile"],
    ["https://api.mistral.ai/v1", "mistral-large-latest"],
    ["https://api.moonshot.ai/v1", "moonshot-v1-8k"],
    ["https://api.together.xyz/v1", "mistralai/Mixtral-8x7B-Instruct-v0.1"],
    ["https://api.x.ai/v1", "grok-3"],
    ["https://generativelanguage.googleapis.com/v1beta/openai/", "models/gemini-2.5-pro"],
    ["https://openrouter.ai/api/v1", "openai/gpt-4o"],
  ])("is found at %s", async (baseUrl, model) => {
    expect((await quoteOf(baseUrl, model)).price.perMillionOutputTokens).toBeGreaterThan(0);
  });

  it.each([
    ["http://127.0.0.1:11434/v1", "gpt-4o"],
    ["https://api.openai.com.proxy.test/v1", "gpt-4o"],
    ["https://proxy.test/https://api.openai.com/v1", "gpt-4o"],
    ["https://api.openai.com:8443/v1", "gpt-4o"],
    [OPENAI, "gpt-nonesuch"],
    [OPENAI, "claude-sonnet-4-5"],
    [OPENAI, "whisper-1"],
  ])("is not given at %s for %s", async (baseUrl, model) => {
    expect(await quoteOf(baseUrl, model)).toBeUndefined();
  });
});

describe("an estimate", () => {
  it("counts a token for each byte, and the whole limit", async () => {
    const { estimate } = await quoteOf(OPENAI, "gpt-4o");
    expect(estimate({ prompt: "日本", system_prompt: "Hi", max_tokens: 100 })).toEqual(
      millionths(208 * 2.5 + 100 * 10),
    );
    expect(estimate({ prompt: "", max_tokens: 1, max_completion_tokens: 100 })).toEqual(
      millionths(200 * 2.5 + 100 * 10),
    );
  });

  it("takes the tier of a long prompt, and the rate for writing it to the cache", async () => {
    const { estimate } = await quoteOf(ANTHROPIC, "claude-sonnet-4-5");
    expect(estimate({ prompt: "x".repeat(299_800), max_tokens: 100 })).toEqual(
      millionths(300_000 * 7.5 + 100 * 22.5),
    );
  });

  it("takes the dearest time of day, even during the cheapest", async () => {
    vi.useFakeTimers({ now: new Date("2026-12-01T20:00:00Z"), toFake: ["Date"] });
    onTestFinished(() => vi.useRealTimers());
    const { estimate } = await quoteOf("https://api.deepseek.com", "deepseek-chat");
    expect(estimate({ prompt: "", max_tokens: 100 })).toEqual(millionths(200 * 0.27 + 100 * 1.1));
  });

  it.each([
    { prompt: "Hi" },
    { max_tokens: 100 },
    { prompt: "Hi", max_tokens: "many" },
    { prompt: "Hi", max_tokens: 100, image: ["fox.png"] },
    { prompt: "Hi", max_tokens: 100, extra_body: { n: 8 } },
    { prompt: "Hi", max_tokens: 100, provider_options: { openai: { serviceTier: "priority" } } },
  ])("is not given for %j", async (input) => {
    expect((await quoteOf(OPENAI, "gpt-4o")).estimate(input)).toBeUndefined();
  });

  it("is never given where the limit leaves out reasoning", async () => {
    expect(await quoteOf("https://api.x.ai/v1", "grok-3")).not.toHaveProperty("estimate");
  });
});

describe("a call", () => {
  /** No name resolves, and each TLS connection is replaced by a plain one to the loopback server. */
  async function usageAt(baseUrl, model, chunk) {
    const server = await startChatServer({ replies: [stream(finish(), { choices: [], ...chunk })] });
    resolveNames({});
    const reroute = vi.spyOn(tls, "connect").mockImplementation(() => {
      const socket = connect(new URL(server.baseUrl).port, "127.0.0.1", () => socket.emit("secureConnect"));
      return socket;
    });
    onTestFinished(() => {
      reroute.mockRestore();
      return server.close();
    });
    const reportUsage = vi.fn();
    await runDirectly(openaiCompatible({ baseUrl: baseUrl ?? server.baseUrl }), { model, reportUsage });
    return reportUsage.mock.lastCall[0];
  }

  const usage = (cached_tokens) => ({
    prompt_tokens: 1000,
    completion_tokens: 50,
    prompt_tokens_details: { cached_tokens },
  });
  const tokens = { inputTokens: 1000, outputTokens: 50 };

  it.each([
    ["cached tokens", OPENAI, "gpt-4o", { usage: usage(400) }, 600 * 2.5 + 400 * 1.25 + 50 * 10],
    ["a null count", OPENAI, "gpt-4o", { usage: usage(null) }, 1000 * 2.5 + 50 * 10],
    [
      "its service tier",
      OPENAI,
      "gpt-4o",
      { usage: usage(0), service_tier: "priority" },
      1000 * 4.25 + 50 * 17,
    ],
    [
      "a long prompt",
      ANTHROPIC,
      "claude-sonnet-4-5",
      { usage: { prompt_tokens: 300_000, completion_tokens: 50 } },
      300_000 * 6 + 50 * 22.5,
    ],
  ])("is priced with %s", async (_, baseUrl, model, chunk, amount) => {
    expect((await usageAt(baseUrl, model, chunk)).usd).toEqual(millionths(amount));
  });

  it("has no cost on a local server", async () => {
    expect(await usageAt(undefined, "gpt-4o", { usage: usage(0) })).toEqual(tokens);
  });

  it("keeps its answer and its tokens if the counts contradict each other", async () => {
    expect(await usageAt(OPENAI, "gpt-4o", { usage: usage(5000) })).toEqual(tokens);
  });

  it("has no cost if its output was not counted", async () => {
    expect(await usageAt(OPENAI, "gpt-4o", { usage: { prompt_tokens: 1000 } })).toEqual({
      inputTokens: 1000,
    });
  });
});

it("loads the data set only for a known host", async () => {
  const hook = `export const resolve = (name, context, next) => {
    if (name.includes("genai-prices")) throw new Error("loaded");
    return next(name, context);
  };`;
  const script = `
    import { register } from "node:module";
    register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
    const { openaiCompatible } = await import("@replicate-agent/providers");
    for (const baseUrl of ["http://127.0.0.1/v1", "${OPENAI}"]) {
      const info = openaiCompatible({ baseUrl, probe: false }).describe("gpt-4o");
      console.log(await info.then(() => "not loaded", (error) => error.message));
    }`;
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], {
    cwd: import.meta.dirname,
  });
  expect(stdout).toBe("not loaded\nloaded\n");
});
