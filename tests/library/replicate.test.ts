import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { replicate } from "@replicate-agent/providers";
import { imageModel, textModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { chain } from "../support/chain.js";
import { modelWith, PAINTER, standInWith, URI, WRITER, world } from "../support/world.js";

const PROMPT = { prompt: { type: "string" } };
const creates = ({ requests }) => requests.filter(({ route }) => route === "create");

it("calls official models by name, others by version, and deployments by their own route", async () => {
  const old = "a".repeat(64);
  const { runtime, standIn } = await world({
    models: [
      textModel("solo/poet", { official: false, version: old }),
      textModel("solo/poet", { official: false, version: "b".repeat(64) }),
    ],
    deployments: { "acme/mine": WRITER },
  });
  for (const model of [WRITER, "solo/poet", `solo/poet:${old}`, "deployments/acme/mine"]) {
    expect((await runtime.runAgent(model, "Hi")).output.text).toContain("Hi");
    await expect(runtime.runAgent(model, { promt: "Hi" })).rejects.toThrow('Did you mean "prompt"?');
  }
  expect(creates(standIn).map(({ path }) => path)).toEqual([
    "/v1/models/acme/writer/predictions",
    "/v1/predictions",
    "/v1/predictions",
    "/v1/deployments/acme/mine/predictions",
  ]);
  expect(standIn.predictions.slice(1, 3).map(({ version }) => version[0])).toEqual(["b", "a"]);
  expect(creates(standIn).filter(({ headers }) => headers.prefer)).toEqual([]);
});

it.each(["acme/../account", "acme/writer?x=1", "a/b/c", "acme/writer:nope", "deployments/acme/none"])(
  "refuses the model %s",
  async (model) => {
    const { runtime } = await world();
    await expect(runtime.runAgent(model, "Hi")).rejects.toMatchObject({ code: "unknown_model" });
  },
);

describe("settings", () => {
  it.each([
    [{ token: "" }, "REPLICATE_API_TOKEN is not set"],
    [{ token: "r8_abc\ndef" }, "characters that no token has"],
    [{ token: "r8_wrong" }, "refused the token"],
    [{ baseUrl: "http://127.0.0.1:1/v1" }, "with no /v1"],
  ])("refuses %j without showing the token", async (provider, message) => {
    const { runtime } = await world({ provider });
    const error = await runtime
      .run(chain([WRITER, { condition: () => true }]), "Hi")
      .catch((thrown) => thrown);
    expect(error.message).toContain(message);
    expect(error.message).not.toContain("r8_");
  });

  it("tells whose token it is", async () => {
    const { url, token } = await standInWith();
    expect(await replicate({ baseUrl: `${url}/`, token: ` ${token}\n` }).account()).toHaveProperty(
      "username",
    );
  });
});

describe("streaming", () => {
  const reply = "  One\n\n two data: three  \nfour five six seven eight nine ten ";
  const streamed = async (fault, options = {}) => {
    const { runtime, standIn, events, onEvent } = await world({
      models: [textModel(WRITER, { reply: () => reply, durationMs: 150 })],
    });
    if (fault) standIn.inject({ route: "stream", ...fault });
    const result = await runtime.run(chain([WRITER, options]), "Hi", { onEvent });
    const chunks = events.filter(({ type }) => type === "step.chunk").map(({ text }) => text);
    return { result, chunks, streams: standIn.requests.filter(({ route }) => route === "stream") };
  };

  it("gives tokens as they are, and sends no token to the stream", async () => {
    const { result, chunks, streams } = await streamed();
    expect([result.output.value, chunks.join("")]).toEqual([reply, reply]);
    expect(chunks.length).toBeGreaterThan(5);
    expect(streams.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  it.each([{ cut: true }, { status: 503, times: Infinity }, { stall: true }, { hang: true }])(
    "loses and repeats nothing after %j",
    async (fault) => {
      const { result, chunks } = await streamed(fault);
      expect([result.output.value, chunks.join("")]).toEqual([reply, reply]);
    },
  );

  it("is off when the step says so", async () => {
    expect(await streamed(undefined, { streaming: false })).toMatchObject({
      chunks: [],
      streams: [],
      result: { output: { value: reply } },
    });
  });
});

describe("outputs", () => {
  it("joins only tokens, and flags a reply at its token limit", async () => {
    const list = modelWith("acme/tags", PROMPT, () => ["a", "b"], {
      output: { type: "array", items: { type: "string" } },
    });
    const { runtime, onEvent, notices } = await world({ models: [list] });
    expect((await runtime.runAgent("acme/tags", "x")).output.value).toEqual(["a", "b"]);
    await runtime.runAgent(WRITER, { prompt: "x", max_tokens: 500 }, { onEvent });
    expect(notices()).toEqual([]);
    await runtime.runAgent(WRITER, { prompt: "x", max_tokens: 2 }, { onEvent });
    expect(notices()).toEqual([expect.stringContaining("token limit")]);
  });

  it("keeps a reply that is all one link as text", async () => {
    const { runtime, standIn } = await world({
      models: [textModel(WRITER, { reply: ({ prompt }) => prompt })],
    });
    expect((await runtime.runAgent(WRITER, `${standIn.url}/v1/account`)).output.value).toBe(
      `${standIn.url}/v1/account`,
    );
  });

  it("saves files wherever they sit, and leaves links to other hosts alone", async () => {
    const other = await standInWith();
    const output = (_, { file }) => ({
      deep: [{ at: file("../../x.wav", "sound") }],
      inline: "data:image/png;base64,aGk=",
      link: `${other.url}/a.png`,
    });
    const { runtime, standIn, stateDir } = await world({
      models: [modelWith("acme/mixed", PROMPT, output, { output: URI })],
    });
    const {
      id,
      output: { value },
    } = await runtime.runAgent("acme/mixed", "x");
    const files = [value.deep[0].at, value.inline];
    expect(files.map(({ path }) => [dirname(path), readFileSync(path, "utf8")])).toEqual([
      [`${stateDir}/files/${id}`, "sound"],
      [`${stateDir}/files/${id}`, "hi"],
    ]);
    expect(files.map(({ path }) => path.slice(-4))).toEqual([".wav", ".png"]);
    expect([value.link, other.requests]).toEqual([`${other.url}/a.png`, []]);
    expect(
      standIn.requests.filter(({ route, headers }) => route === "download" && headers.authorization),
    ).toEqual([]);
  });

  it("follows no redirect from the API", async () => {
    const other = await standInWith();
    const { runtime, standIn } = await world();
    standIn.inject({ route: "model", redirect: `${other.url}/v1/models/acme/writer` });
    await expect(runtime.runAgent(WRITER, "x")).rejects.toThrow("307");
    expect(other.requests).toEqual([]);
  });

  it.each([{ cut: true }, { stall: true }, { status: 503 }])(
    "gives a whole file and no stray part after %j",
    async (fault) => {
      const big = imageModel(PAINTER, { run: (_, { file }) => file("big.mp4", { size: 3_000_000 }) });
      const { runtime, standIn } = await world({ models: [big], provider: { idleTimeout: 0.5 } });
      standIn.inject({ route: "download", times: 2, ...fault });
      const { path } = (await runtime.runAgent(PAINTER, "x")).output.value;
      expect(readFileSync(path).equals(Uint8Array.from({ length: 3_000_000 }, (_, n) => n % 251))).toBe(true);
      expect([readdirSync(dirname(path)).length, standIn.predictions.length]).toEqual([1, 1]);
    },
  );
});

describe("failed predictions", () => {
  it.each([
    ["Prediction interrupted; please retry (code: PA)", true, 3],
    ["CUDA out of memory (E1001)", false, 1],
    ["Flagged as sensitive (E005)", false, 1],
  ])("%s: retryable is %s", async (message, retryable, count) => {
    const { runtime, standIn } = await world({
      models: [textModel(WRITER, { run: () => Promise.reject(new Error(message)) })],
    });
    const result = await runtime.run(chain([WRITER, { retries: 2, retryDelay: 0, estimatedCost: 1 }]), "x");
    expect(result).toMatchObject({
      error: { message: expect.stringContaining(message), retryable },
      cost: { usd: 0 },
    });
    expect(standIn.predictions).toHaveLength(count);
  });

  it("ends the wait on aborted", async () => {
    const { runtime } = await world({ models: [textModel(WRITER, { run: (_, { abort }) => abort() })] });
    expect(await runtime.runAgent(WRITER, "x")).toMatchObject({
      status: "failed",
      error: { code: "prediction_aborted" },
    });
  });

  it("does not repeat a create that was refused", async () => {
    const { runtime, standIn } = await world();
    standIn.inject({ route: "create", status: 422, body: { detail: "- input.prompt: too long" } });
    const result = await runtime.run(chain([WRITER, { retries: 2, retryDelay: 0 }]), "x");
    expect([result.error.message, creates(standIn).length]).toEqual([expect.stringContaining("too long"), 1]);
  });
});
