import { defineProvider, ProviderError, reportCosts, StoreError } from "@replicate-agent/engine";
import { offline } from "@replicate-agent/providers";
import { textModel } from "@replicate-agent/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { chain, fan } from "../support/chain.js";
import { CRITIC, gate, modelWith, PAINTER, URI, WRITER, world } from "../support/world.js";

const PROMPT = { type: "string" };
const metered = modelWith("acme/metered", { prompt: PROMPT }, (_, { metrics }) => {
  metrics({ token_input_count: "1000", output_token_count: 500 });
  return "ok";
});
const many = modelWith(
  "acme/many",
  { prompt: PROMPT, num_outputs: { type: "integer", default: 1 } },
  ({ num_outputs = 1 }, { file }) => Array.from({ length: num_outputs }, (_, n) => file(`${n}.png`, `${n}`)),
  { output: { type: "array", items: URI } },
);

describe("cost", () => {
  it.each([
    [
      {
        model: "acme/metered",
        price: { perMillionInputTokens: 0.65, perMillionOutputTokens: 2.75 },
        estimatedCost: 1,
      },
      0.002025,
      0,
    ],
    [{ model: "acme/many", price: { perOutput: 0.1 }, defaults: { num_outputs: 3 } }, 0.3, 0],
    [{ model: PAINTER, price: { perMillionInputTokens: 1 }, estimatedCost: 0.07 }, 0.07, 0],
    [{ model: PAINTER, price: { perMillionInputTokens: 1 } }, 0, 1],
    [{ model: PAINTER }, 0, 1],
    [{ handler: () => "free" }, 0, 0],
  ])("of %j is $%d with %i unpriced", async (options, usd, unpriced) => {
    const { runtime, agent } = await world({ models: [metered, many] });
    agent({ name: "a", ...options });
    expect((await runtime.runAgent("a", "x")).cost).toEqual({ usd, unpriced });
  });

  it("is reported by model, without offline forecasts", async () => {
    const { runtime, open } = await world();
    const workflow = chain(WRITER, [PAINTER, { estimatedCost: 0.1 }]);
    for (const on of [runtime, runtime, runtime, open({ providers: [offline()] })])
      await on.run(workflow, "x");
    expect(await reportCosts(runtime.store)).toEqual({
      total: { usd: 0.3, unpriced: 3 },
      costBasis: { billed: 0, computed: 0, estimated: 0.3 },
      models: [
        { model: PAINTER, calls: 3, usd: 0.3, unpriced: 0 },
        { model: WRITER, calls: 3, usd: 0, unpriced: 3 },
      ],
    });
  });
});

describe("a budget", () => {
  it("of a runtime holds for its runs and resumes together, and needs estimates", async () => {
    const { open, standIn } = await world();
    const runtime = open({ budget: 0.25 });
    const workflow = chain([WRITER, { estimatedCost: 0.1 }]);
    await expect(runtime.run(chain(WRITER), "x")).rejects.toThrow("has no estimate");
    const own = await runtime.run(workflow, "x", { budget: 0.05 });
    const results = await Promise.all([1, 2, 3].map(() => runtime.run(workflow, "x")));
    expect(results.map(({ status }) => status).sort()).toEqual(["paused", "succeeded", "succeeded"]);
    expect((await runtime.resume(own.id, { workflow, budget: 1 })).error.message).toBe(
      "The budget for all runs is $0.25, $0.20 is spent, and the next call needs $0.10.",
    );
    expect(standIn.predictions).toHaveLength(2);
  });

  it("refuses a model with no estimate at the check, a fallback's too", async () => {
    const { runtime, standIn } = await world();
    await expect(
      runtime.run(chain([WRITER, { estimatedCost: 1, fallback: CRITIC }]), "x", { budget: 5 }),
    ).rejects.toThrow("acme/critic has no estimate");
    expect(standIn.predictions).toEqual([]);
  });

  it("reserves for every output that is asked for", async () => {
    const { runtime, standIn, agent } = await world({ models: [many] });
    agent({ name: "a", model: "acme/many", price: { perOutput: 0.04 } });
    const result = await runtime.runAgent("a", { prompt: "x", num_outputs: 4 }, { budget: 0.15 });
    expect([result.error.message, standIn.predictions]).toEqual([
      "The budget is $0.15, $0.00 is spent, and the next call needs $0.16.",
      [],
    ]);
  });

  it("waits for open reservations, which may turn out smaller", async () => {
    const { runtime, agent } = await world({ models: [metered] });
    agent({ name: "a", model: "acme/metered", estimatedCost: 0.5, price: { perMillionInputTokens: 10 } });
    expect(await runtime.run(fan(8, { agent: "a" }), "x", { budget: 1 })).toMatchObject({
      status: "succeeded",
      cost: { usd: 0.08 },
    });
  });

  it("is passed only by the calls in flight when the estimates are too low", async () => {
    const { runtime, agent } = await world({ models: [metered], concurrency: 2 });
    agent({ name: "a", model: "acme/metered", estimatedCost: 0.001, price: { perMillionInputTokens: 100 } });
    const { status, cost } = await runtime.run(fan(30, { agent: "a" }), "x", { budget: 0.25 });
    expect([status, cost.usd <= 0.4]).toEqual(["paused", true]);
  });

  it("buys no unpriced model for a finished step that was edited", async () => {
    const { runtime, standIn } = await world();
    const { id } = await runtime.run(chain([WRITER, { id: "a", estimatedCost: 1 }]), "x", { budget: 1 });
    expect([
      (await runtime.resume(id, { workflow: chain([CRITIC, { id: "a" }]) })).error.code,
      standIn.predictions.length,
    ]).toEqual(["unpriced", 1]);
  });

  it("does not use up the retries of a member whose failure is collected", async () => {
    const { runtime, standIn } = await world({
      models: [
        textModel(WRITER, {
          reply: (_, { index }) => (index === 0 ? Promise.reject(new Error("down")) : "ok"),
        }),
      ],
    });
    const members = [
      { agent: WRITER, estimatedCost: 1, retries: 1, retryDelay: 0.5 },
      { agent: CRITIC, estimatedCost: 9 },
    ];
    const workflow = chain({ parallel: members, errorPolicy: "collect_errors" });
    const { id, status } = await runtime.run(workflow, "x", { budget: 2 });
    expect([
      status,
      (await runtime.resume(id, { workflow, budget: 10 })).output.value.writer,
      standIn.predictions.length,
    ]).toEqual(["paused", "ok", 3]);
  });

  it("counts jobs still in flight on a resume, and is inherited by it", async () => {
    const { opened, open: finish } = gate();
    const { runtime, open, standIn } = await world({
      models: [textModel(WRITER, { reply: () => opened.then(() => "ok") })],
    });
    const workflow = fan(4, { modelId: WRITER, estimatedCost: 1 });
    const controller = new AbortController();
    const running = runtime.run(workflow, "x", { budget: 2, detach: controller.signal });
    await standIn.waitFor(() => standIn.predictions.length === 2);
    controller.abort();
    const { id } = await running;
    finish();
    expect(await open().resume(id, { workflow })).toMatchObject({ status: "paused", cost: { usd: 2 } });
    expect(standIn.predictions).toHaveLength(2);
  });
});

it("keeps calls within the runtime's concurrency, over all its runs", async () => {
  let [now, most] = [0, 0];
  const reply = async () => {
    most = Math.max(most, ++now);
    await new Promise((resolve) => setTimeout(resolve, 100));
    return `${now--}`;
  };
  const { runtime } = await world({ models: [textModel(WRITER, { reply })], concurrency: 3 });
  await Promise.all([1, 2].map(() => runtime.run(fan(5, { modelId: WRITER }), "x")));
  expect(most).toBe(3);
});

describe("a model's breaker", () => {
  it("opens after five failures, sends steps to their fallback, and lets one through later", async () => {
    let down = true;
    const asked = [];
    const provider = defineProvider({
      name: "replicate",
      run({ model }) {
        asked.push(model);
        if (down && model === WRITER) throw new Error("down");
        return model;
      },
    });
    const runtime = (await world()).open({ providers: [provider] });
    const run = async () => (await runtime.run(chain([WRITER, { fallback: CRITIC }]), "x")).output.value;
    for (let n = 0; n < 8; n += 1) expect(await run()).toBe(CRITIC);
    expect(asked.filter((model) => model === WRITER)).toHaveLength(5);
    expect((await runtime.runAgent(WRITER, "x")).error).toMatchObject({
      code: "circuit_open",
      retryable: true,
    });
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 31_000 });
    onTestFinished(() => vi.useRealTimers());
    down = false;
    expect([await run(), await run()]).toEqual([WRITER, WRITER]);
  });

  it("is not tripped by rate limits or by failures that are the input's fault", async () => {
    let calls = 0;
    const run = () => {
      calls += 1;
      if (calls <= 6)
        throw new ProviderError("slow down", { code: "rate_limited", retryable: true, retryAfterMs: 1 });
      if (calls <= 12) throw new ProviderError("bad input", { code: "rejected" });
      return "ok";
    };
    const runtime = (await world()).open({ providers: [{ name: "replicate", run }] });
    const codes = [];
    for (let n = 0; n < 7; n += 1) codes.push((await runtime.runAgent(WRITER, "x")).error?.code);
    expect(codes).toEqual([...Array(6).fill("rejected"), undefined]);
  });
});

it.each([1, 2, 3, 4])(
  "stops before the next create when the store fails from sync %i on, and loses nothing",
  async (failFrom) => {
    const { runtime, open, standIn } = await world();
    const { store } = runtime;
    const create = store.create.bind(store);
    let syncs = 0;
    store.create = async (run) => {
      const hold = await create(run);
      const full = () => Promise.reject(new StoreError("The disk is full.", { code: "store_unwritable" }));
      return { ...hold, sync: () => (++syncs >= failFrom ? full() : hold.sync()) };
    };
    const workflow = chain([WRITER, { retries: 2, retryDelay: 0, fallback: CRITIC }], PAINTER);
    const { id, status } = await runtime.run(workflow, "x");
    expect([status, standIn.predictions.length]).toEqual(["paused", failFrom === 1 ? 0 : 1]);
    expect([(await open().resume(id, { workflow })).status, standIn.predictions.length]).toEqual([
      "succeeded",
      2,
    ]);
  },
);

it("a run that waits for a shared budget is canceled at once", async () => {
  const { opened, open: finish } = gate();
  const { open, standIn, onEvent, events } = await world({
    models: [textModel(WRITER, { reply: () => opened.then(() => "late") })],
  });
  const runtime = open({ budget: 1 });
  const workflow = chain([WRITER, { estimatedCost: 0.6 }]);
  const first = runtime.run(workflow, "first");
  await standIn.waitFor(() => standIn.predictions.length === 1);
  const controller = new AbortController();
  const second = runtime.run(workflow, "second", { signal: controller.signal, onEvent });
  await standIn.waitFor(() => events.some(({ type }) => type === "step.started"));
  await new Promise((resolve) => setTimeout(resolve, 200));
  controller.abort();
  expect((await second).status).toBe("canceled");
  finish();
  expect([(await first).status, standIn.predictions.length]).toEqual(["succeeded", 1]);
});
