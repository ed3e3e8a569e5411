import { execFile } from "node:child_process";
import { join } from "node:path";
import { inspect, promisify } from "node:util";
import { agent, file, WorkflowBuilder } from "@replicate-agent/engine";
import { openaiCompatible } from "@replicate-agent/providers";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { tempDir } from "../support/temp.js";
import {
  begin,
  cut,
  delta,
  finish,
  listing,
  say,
  startChatServer,
  status,
  stream,
  usage,
} from "./chat-server.js";
import { runDirectly, writerOn } from "./support.js";

const KEY = "sk-not-a-real-key";

async function served({ options = {}, writer = {}, ...behaviour } = {}) {
  const server = await startChatServer(behaviour);
  onTestFinished(server.close);
  const provider = openaiCompatible({ name: "local", baseUrl: server.baseUrl, ...options });
  return { ...server, provider, ...writerOn(provider, writer) };
}

afterEach(() => vi.unstubAllEnvs());

describe("a call", () => {
  it("sends its inputs, streams the reply and prices its usage", async () => {
    const price = { perMillionInputTokens: 1000, perMillionOutputTokens: 10_000 };
    const { ask, bodies, chunks, notices } = await served({ writer: { price, systemPrompt: "Be brief." } });
    const sampling = { max_tokens: 9, temperature: 0, top_p: 0.5, seed: 4, stop: ["\n"] };
    const { output, cost } = await ask({ prompt: "Hi", ...sampling });
    expect([output.value, chunks(), cost.usd, notices()]).toEqual(["Hello", ["Hel", "lo"], 0.037, []]);
    const messages = [
      { role: "system", content: "Be brief." },
      { role: "user", content: "Hi" },
    ];
    expect(bodies).toEqual([
      { model: "tiny", messages, stream: true, stream_options: { include_usage: true }, ...sampling },
    ]);
  });

  it("adds and removes fields with extra_body, but keeps its model, messages and stream", async () => {
    const { ask, bodies } = await served();
    await ask({ prompt: "Hi", extra_body: { top_k: 5, stream_options: null, model: "dear", stream: false } });
    expect(bodies).toEqual([
      { model: "tiny", messages: [{ role: "user", content: "Hi" }], stream: true, top_k: 5 },
    ]);
  });

  it("flags a reply that reached its token limit", async () => {
    const { ask, notices } = await served({ replies: [stream(delta({ content: "Once up" }, "length"))] });
    expect((await ask("Hi")).output.value).toBe("Once up");
    expect(notices()).toEqual([expect.stringContaining("token limit")]);
  });

  it("asks for the output schema, and leaves the engine to hold the reply to it", async () => {
    const schema = { type: "object", required: ["score"] };
    const replies = [say('{"score"', ": 1}"), say("{}")];
    const { ask, bodies } = await served({ replies, writer: { outputSchema: schema } });
    expect((await ask("Hi")).output.value).toEqual({ score: 1 });
    expect(bodies[0].response_format).toEqual({
      type: "json_schema",
      json_schema: { name: "output", schema },
    });
    expect((await ask("Hi")).status).toBe("failed");
  });

  it("closes its connection when the run is canceled", async () => {
    const { ask, requests } = await served({ replies: [begin(delta({ content: "Hel" }))] });
    const controller = new AbortController();
    const onEvent = ({ type }) => type === "step.chunk" && controller.abort();
    expect((await ask("Hi", { signal: controller.signal, onEvent })).status).toBe("canceled");
    await requests.at(-1).closed;
  });
});

describe("pictures", () => {
  const INLINE = "data:image/png;base64,cGl4ZWxz";
  const LINK = "https://pictures.invalid/cat.png";
  const picture = () => join(tempDir({ "cat.png": "pixels" }), "cat.png");

  it.each([
    ["a path", () => ({ prompt: "What?", image: picture() }), [INLINE]],
    ["a URL", () => ({ prompt: "What?", image: LINK }), [LINK]],
    ["a list", () => ({ prompt: "What?", image: [file(picture()), LINK] }), [INLINE, LINK]],
    ["a file that is bound", () => ["What?", file(picture())], [INLINE]],
    ["files that are bound", () => ["What?", file(picture()), file(picture())], [INLINE, INLINE]],
  ])("go in from %s", async (_, input, urls) => {
    const { ask, bodies } = await served();
    await ask(input());
    expect(bodies[0].messages[0].content).toEqual([
      { type: "text", text: "What?" },
      ...urls.map((url) => ({ type: "image_url", image_url: { url } })),
    ]);
  });

  it("are the only files that are sent", async () => {
    const { ask, bodies } = await served();
    const { error } = await ask({ prompt: "What?", image: join(tempDir({ "a.txt": "text" }), "a.txt") });
    expect([error.code, error.retryable, bodies]).toEqual(["type_mismatch", false, []]);
  });
});

describe("a chat", () => {
  const tools = [{ name: "add", description: "Adds.", parameters: { type: "object" } }];
  const part = (index, id, name, json) =>
    delta({ tool_calls: [{ index, id, function: { name, arguments: json } }] });
  const call = (id, name, json) => ({ id, name, arguments: json });
  const none = undefined;

  it("sends tools and earlier turns, with no response format to shut the tools out", async () => {
    const { provider, bodies } = await served();
    const calls = [
      { ...call("a", "add", '{"x":1}'), result: "2" },
      { ...call("b", "add", '{"x'), result: "Not JSON." },
    ];
    const turns = [
      { text: "", calls },
      { text: "Hm.", calls: [] },
    ];
    const reply = await runDirectly(provider, { chat: { tools, turns }, outputSchema: { type: "object" } });
    expect(reply).toEqual({ text: "Hello", calls: [] });
    expect(bodies[0].tools).toEqual([{ type: "function", function: tools[0] }]);
    expect(bodies[0]).not.toHaveProperty("response_format");
    const sent = (id, json) => ({ id, type: "function", function: { name: "add", arguments: json } });
    expect(bodies[0].messages.slice(1)).toEqual([
      { role: "assistant", content: null, tool_calls: [sent("a", '{"x":1}'), sent("b", "{}")] },
      { role: "tool", tool_call_id: "a", content: "2" },
      { role: "tool", tool_call_id: "b", content: "Not JSON." },
      { role: "assistant", content: "Hm." },
    ]);
  });

  it.each([
    [
      "interleaved",
      [
        part(0, "a", "add", ""),
        part(1, "b", "sub", "{"),
        part(0, none, none, "{}"),
        part(1, none, none, "}"),
      ],
      [call("a", "add", "{}"), call("b", "sub", "{}")],
    ],
    [
      "with no ids",
      [part(0, none, "add", "[1]"), part(1, "", "add", "[2]")],
      [call("call_1_0", "add", "[1]"), call("call_1_1", "add", "[2]")],
    ],
    [
      "under one index",
      [part(0, "a", "add", "[1]"), part(0, "b", "add", "[2]")],
      [call("a", "add", "[1]"), call("b", "add", "[2]")],
    ],
    [
      "with no index and no ids",
      [part(none, none, "add", "[1"), part(none, none, none, "]"), part(none, none, "add", "[2]")],
      [call("call_1_0", "add", "[1]"), call("call_1_1", "add", "[2]")],
    ],
    [
      "with one id for two calls",
      [part(0, "a", "add", "[1]"), part(1, "a", "add", "[2]")],
      [call("a", "add", "[1]"), call("call_1_1", "add", "[2]")],
    ],
    [
      "that repeat the name",
      [part(0, "a", "add", "[1"), part(0, "a", "add", "]")],
      [call("a", "add", "[1]")],
    ],
    ["with no arguments", [part(0, "a", "add", none)], [call("a", "add", "{}")]],
    ["with arguments as an object", [part(0, "a", "add", { x: 1 })], [call("a", "add", '{"x":1}')]],
    ["with malformed arguments", [part(0, "a", "add", '{"x')], [call("a", "add", '{"x')]],
  ])("joins fragments %s", async (_, parts, calls) => {
    const { provider } = await served({
      replies: [stream(delta({ content: "So" }), ...parts, finish("tool_calls"))],
    });
    const chat = { tools, turns: [{ text: "Hm.", calls: [] }] };
    expect(await runDirectly(provider, { chat })).toEqual({ text: "So", calls });
  });
});

describe("a failure", () => {
  const half = delta({ content: "Half" });
  const problem = (message, code?) => ({ error: { message, code } });

  it.each([
    ["no finish reason", stream(half), "broken_reply", true, "before it was finished"],
    ["an aborted generation", stream(half, finish("abort")), "broken_reply", true, "before it was finished"],
    ["a reply that is no stream", status(200, "<html>"), "broken_reply", true, "before it was finished"],
    ["a cut stream", cut(half), "no_answer", true, "gave no whole answer"],
    ["a dropped connection", (response) => response.destroy(), "no_answer", true, "gave no whole answer"],
    ["a garbled event", stream(half, "{oops"), "broken_reply", true, "not JSON"],
    ["a 429 inside the stream", stream(half, problem("Busy", 429)), "broken_reply", true, "Busy"],
    ["a 400 inside the stream", stream(problem("Too long", 400)), "broken_reply", false, "Too long"],
    ["a content filter", stream(half, finish("content_filter")), "declined", false, "content filter"],
    ["a refusal", stream(delta({ refusal: "No." }), finish()), "declined", false, "No."],
    ["400", status(400, { object: "error", message: "Bad seed" }), "rejected", false, "400: Bad seed"],
    ["401", status(401, problem("Who?")), "unauthenticated", false, "needs a key"],
    ["403", status(403, [problem("Not here")]), "rejected", false, "403: Not here"],
    ["404", status(404, { error: "No such model" }), "not_found", false, "404: No such model"],
    ["408", status(408, ""), "unavailable", true, "408: no details"],
    ["422", status(422, { detail: [{ msg: "Missing" }] }), "rejected", false, "Missing"],
    ["502", status(502, "Bad gateway"), "unavailable", true, "502: Bad gateway"],
  ])("is reported for %s, after one request", async (_, reply, code, retryable, words) => {
    const { ask, bodies } = await served({ replies: [reply] });
    const result = await ask("Hi");
    expect(result).toMatchObject({
      status: "failed",
      error: { code, retryable, message: expect.stringContaining(words) },
    });
    expect(bodies).toHaveLength(1);
  });

  it("after the finish reason loses nothing", async () => {
    const { ask } = await served({ replies: [cut(half, finish())] });
    expect((await ask("Hi")).output.value).toBe("Half");
  });

  it("still reports what was used", async () => {
    const { provider } = await served({ replies: [stream(half, usage(5, 1))] });
    const reportUsage = vi.fn();
    await expect(runDirectly(provider, { reportUsage })).rejects.toMatchObject({ code: "broken_reply" });
    expect(reportUsage).toHaveBeenCalledWith({ inputTokens: 5, outputTokens: 1 });
  });

  it.each([
    ["402", status(402, problem("Top up"))],
    ["an exhausted quota", status(429, problem("Top up", "insufficient_quota"))],
  ])("pauses the run for %s, and a resume goes on", async (_, reply) => {
    const { ask, runtime } = await served({ replies: [reply, say("Hello")] });
    const paused = await ask("Hi");
    expect([paused.status, paused.error.code]).toEqual(["paused", "insufficient_credit"]);
    expect((await runtime.resume(paused.id)).output.value).toBe("Hello");
  });

  it("is waited out if it is a rate limit", async () => {
    const { ask, bodies } = await served({
      replies: [status(429, "", { "retry-after": "0" }), say("Hello")],
    });
    expect([(await ask("Hi")).output.value, bodies.length]).toEqual(["Hello", 2]);
  });

  it.each([
    [{ "retry-after": "1.5" }, 1500],
    [{ "retry-after": "2", "retry-after-ms": "1200" }, 1200],
    [{ "retry-after": new Date(0).toUTCString() }, 0],
    [{ "retry-after": "soon" }, undefined],
    [{}, undefined],
  ])("reads the wait in %j", async (headers, retryAfterMs) => {
    const { provider } = await served({ replies: [status(429, problem("Slow down"), headers)] });
    await expect(runDirectly(provider)).rejects.toMatchObject({ code: "rate_limited", retryAfterMs });
  });
});

describe("the check", () => {
  const others = ["tinny", "huge"];

  it("finds a server that is down before an earlier step runs", async () => {
    const { close, runtime, agents } = await served();
    await close();
    const handler = vi.fn(() => "text");
    agent({ name: "first", handler, registry: agents });
    const running = runtime.run(new WorkflowBuilder("two").then("first").then("writer").build(), "Hi");
    await expect(running).rejects.toMatchObject({
      code: "unreachable",
      message: expect.stringContaining("ECONNREFUSED"),
    });
    expect(handler).not.toHaveBeenCalled();
  });

  it("finds a refused key", async () => {
    const { ask } = await served({ models: status(401, ""), options: { apiKey: KEY } });
    await expect(ask("Hi")).rejects.toMatchObject({ code: "unauthenticated" });
  });

  it.each([
    ["vLLM", { models: listing(others, "vllm") }],
    ["OpenAI", { model: status(404, { error: { code: "model_not_found" } }) }],
    ["Ollama", { model: status(404, { error: { message: "model 'tiny' not found" } }) }],
  ])("refuses a name that is denied in the way of %s", async (_, behaviour) => {
    const { ask, bodies } = await served({ models: listing(others), ...behaviour });
    await expect(ask("Hi")).rejects.toThrow(/has no model "tiny".*tinny/);
    expect(bodies).toEqual([]);
  });

  it.each([
    ["has no list", { models: status(404, "Not found") }],
    ["forbids the list", { models: status(403, "No") }],
    ["lists in another form", { models: status(200, ["tiny"]) }],
    ["serves a page as its list", { models: status(200, "<html>") }],
    [
      "ignores the name",
      { models: listing(["model.gguf"]), model: status(404, "Cannot GET /v1/models/tiny") },
    ],
    ["knows an alias", { models: listing(["tiny:latest"]), model: status(200, { id: "tiny" }) }],
  ])("passes a server that %s", async (_, behaviour) => {
    expect((await (await served(behaviour)).ask("Hi")).output.value).toBe("Hello");
  });

  it("asks nothing with probe: false", async () => {
    const { ask, requests } = await served({ options: { probe: false } });
    await ask("Hi");
    expect(requests.map(({ url }) => url)).toEqual(["/v1/chat/completions"]);
  });

  it("gives another version, and so another cache key, for another server or loaded model", async () => {
    const loaded = ["a.gguf", "a.gguf", "b.gguf"];
    const models = (response) => listing([loaded.shift()])(response);
    const [one, two] = [await served({ models }), await served({ models })];
    const versions = new Set();
    for (const { provider } of [two, one, one]) versions.add((await provider.describe("tiny")).version);
    expect(versions.size).toBe(3);
  });
});

describe("the key", () => {
  it.each([
    [{}, undefined],
    [{ apiKey: KEY }, `Bearer ${KEY}`],
    [{ apiKeyEnv: "LOCAL_KEY" }, `Bearer ${KEY}`],
  ])("comes from %j and from no ambient variable", async (options, authorization) => {
    const elsewhere = await served();
    for (const name of ["API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"])
      vi.stubEnv(`OPENAI_${name}`, "ambient");
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", "X-Extra: ambient\nAuthorization: Bearer ambient");
    vi.stubEnv("OPENAI_BASE_URL", elsewhere.baseUrl);
    vi.stubEnv("LOCAL_KEY", `${KEY}\n`);
    const { ask, requests } = await served({ options });
    await ask("Hi");
    expect(requests.map(({ headers }) => headers.authorization)).toEqual([authorization, authorization]);
    expect(JSON.stringify(requests)).not.toContain("ambient");
    expect(elsewhere.requests).toEqual([]);
  });

  it.each([
    [{ apiKeyEnv: "UNSET_LOCAL_KEY" }, "UNSET_LOCAL_KEY, which is not set"],
    [{ apiKeyEnv: KEY }, "an environment variable, which is not set"],
    [{ apiKey: `${KEY}\nmore` }, "apiKey, which holds spaces"],
  ])("is missed before any request with %j", async (options, words) => {
    const { ask, requests } = await served({ options });
    const error = await ask("Hi").catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "unauthenticated", message: expect.stringContaining(words) });
    expect(inspect(error)).not.toContain(KEY);
    expect(requests).toEqual([]);
  });

  it.each([
    ["a 401", status(401, { error: { message: `Bad key ${KEY.slice(0, 12)}***` } })],
    ["a 500", status(500, `You sent ${KEY}`)],
    ["a long 500", status(500, `${"x".repeat(490)}${KEY}`)],
    ["a stream's error", stream({ error: { message: KEY } })],
    ["a garbled event", stream(KEY)],
  ])("does not show when %s quotes it", async (_, reply) => {
    const { provider } = await served({ replies: [reply], options: { apiKey: KEY } });
    const error = await runDirectly(provider).catch((thrown) => thrown);
    expect(error.name).toBe("ProviderError");
    expect(inspect(error, { depth: null })).not.toContain(KEY.slice(0, 8));
  });

  it("follows no redirect", async () => {
    const elsewhere = await served();
    const redirect = status(307, "", { location: `${elsewhere.baseUrl}/chat/completions` });
    const { provider } = await served({ replies: [redirect], models: redirect, options: { apiKey: KEY } });
    await expect(provider.describe("tiny")).rejects.toMatchObject({ code: "redirected" });
    await expect(runDirectly(provider)).rejects.toMatchObject({ code: "redirected", retryable: false });
    expect(elsewhere.requests).toEqual([]);
  });
});

it.each([
  [{}, "baseUrl must be"],
  [{ baseUrl: "localhost:11434" }, "baseUrl must be"],
  [{ baseUrl: "http://me:secret@127.0.0.1/v1" }, "no credentials"],
  [{ baseURL: "http://127.0.0.1/v1" }, 'unknown option "baseURL"'],
  [{ baseUrl: "http://127.0.0.1/v1", apiKey: "a", apiKeyEnv: "B" }, "not both"],
])("refuses the options %j", (options, words) => {
  expect(() => openaiCompatible(options)).toThrow(words);
});

it("loads the openai client only when a model is needed", async () => {
  const hook = `export const resolve = (name, context, next) =>
    name === "openai" ? Promise.reject(new Error("openai was imported")) : next(name, context);`;
  const script = `
    import { register } from "node:module";
    register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
    const { openaiCompatible } = await import("@replicate-agent/providers");
    const provider = openaiCompatible({ baseUrl: "${(await served()).baseUrl}" });
    console.log("made");
    await provider.describe("tiny").catch((error) => console.log(error.message));`;
  const args = ["--input-type=module", "--eval", script];
  const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: import.meta.dirname });
  expect(stdout).toBe("made\nopenai was imported\n");
});
