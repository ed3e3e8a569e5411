import { replicate } from "@replicate-agent/providers";
import { imageModel, startStandIn, textModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { chain, fan } from "../support/chain.js";
import { CRITIC, PAINTER, WRITER, world } from "../support/world.js";

const UNCLEAR = [
  { drop: true },
  { status: 500 },
  { status: 502 },
  { cut: true },
  { status: 201, body: "<html>" },
  { hang: true },
];

describe("a create with no clear reply", () => {
  it.each(UNCLEAR)("is found again after %j, also among identical calls", async (fault) => {
    const { runtime, standIn } = await world({ provider: { idleTimeout: 0.4 } });
    standIn.inject({ route: "create", accepted: true, skip: 1, times: 3, ...fault });
    const result = await runtime.run(fan(6, { modelId: PAINTER }), "same");
    expect([result.status, standIn.predictions.length]).toEqual(["succeeded", 6]);
    expect(new Set(result.steps.map(({ value }) => value.sha256)).size).toBe(6);
  });

  it.each([{ listDelayMs: 1500 }, { clockSkewMs: 600_000 }, { clockSkewMs: -600_000 }])(
    "is found again with %j",
    async (options) => {
      const { runtime, standIn } = await world(options);
      standIn.inject({ route: "create", accepted: true, drop: true });
      expect([(await runtime.runAgent(PAINTER, "x")).status, standIn.predictions.length]).toEqual([
        "succeeded",
        1,
      ]);
    },
  );

  it("is found behind more than a page of others", async () => {
    const { runtime, open, standIn } = await world();
    standIn.inject({ route: "create", accepted: true, drop: true });
    const restore = standIn.inject({ route: "list", status: 403, times: Infinity });
    const { id } = await runtime.runAgent(PAINTER, "mine");
    await runtime.run(fan(120, (n) => ({ modelId: PAINTER, with: { prompt: `other ${n}` } })));
    restore();
    expect([(await open().resume(id)).status, standIn.predictions.length]).toEqual(["succeeded", 121]);
  });

  it("is sent again if it made no job, and takes no other call's job for its own", async () => {
    const { runtime, standIn } = await world();
    const earlier = await runtime.runAgent(PAINTER, "same");
    standIn.inject({ route: "create", status: 503 });
    const result = await runtime.runAgent(PAINTER, "same");
    expect([result.status, standIn.predictions.length]).toEqual(["succeeded", 2]);
    expect(result.output.value.sha256).not.toBe(earlier.output.value.sha256);
  });

  it("takes no job with other inline data for its own", async () => {
    const { runtime, standIn, inputs } = await world();
    const images = ["data:image/png;base64,Q0FU", "data:image/png;base64,RE9H"];
    standIn.inject({ route: "create", status: 500, when: ({ body }) => body.input.image === images[0] });
    standIn.inject({
      route: "create",
      accepted: true,
      drop: true,
      when: ({ body }) => body.input.image === images[1],
    });
    await runtime.run(
      fan(2, (n) => ({ modelId: PAINTER, with: { image: images[n] } })),
      "same",
    );
    expect(
      inputs()
        .map(({ image }) => image)
        .sort(),
    ).toEqual(images);
  });

  it("is sent three times at most", async () => {
    const { runtime, standIn } = await world();
    standIn.inject({ route: "create", status: 503, times: Infinity });
    expect((await runtime.runAgent(PAINTER, "x")).error).toMatchObject({
      code: "start_failed",
      retryable: true,
    });
    expect(standIn.requests.filter(({ route }) => route === "create")).toHaveLength(3);
  });

  it("pauses without creating while the list cannot be read, with no retry or fallback", async () => {
    const { runtime, open, standIn } = await world({ provider: { patience: 0.3 } });
    const workflow = chain([PAINTER, { retries: 2, retryDelay: 0, fallback: WRITER }]);
    standIn.inject({ route: "create", accepted: true, status: 504 });
    const restore = standIn.inject({ route: "list", status: 503, times: Infinity });
    const { id, status } = await runtime.run(workflow, "x");
    expect([status, (await open().resume(id, { workflow })).status]).toEqual(["paused", "paused"]);
    restore();
    expect([(await open().resume(id, { workflow })).status, standIn.predictions.length]).toEqual([
      "succeeded",
      1,
    ]);
  });

  it("is bought again only on request when the list no longer shows inputs", async () => {
    const { runtime, open, standIn } = await world();
    standIn.inject({ route: "create", accepted: true, drop: true });
    standIn.inject({ route: "list", status: 403 });
    const { id } = await runtime.runAgent(PAINTER, "x");
    await standIn.waitFor(() => standIn.predictions[0].status === "succeeded");
    standIn.expire();
    expect(await open().resume(id)).toMatchObject({ status: "paused", error: { code: "doubtful_job" } });
    expect(standIn.predictions).toHaveLength(1);
    expect([(await open().resume(id)).status, standIn.predictions.length]).toEqual(["paused", 1]);
    const bought = await open().resume(id, { buyAgain: true });
    expect([bought.status, bought.cost.unpriced, standIn.predictions.length]).toEqual(["succeeded", 2, 2]);
  });

  it("counts each lost request in the cost and the budget", async () => {
    const { runtime, standIn } = await world();
    standIn.inject({ route: "create", status: 503, times: 2 });
    const result = await runtime.run(chain([PAINTER, { estimatedCost: 0.4 }]), "x", { budget: 1 });
    expect(result).toMatchObject({ status: "paused", error: { code: "over_budget" }, cost: { usd: 0.8 } });
  });

  it("does not take a job with one more input, or another model's, for its own", async () => {
    const { runtime, standIn, inputs } = await world();
    standIn.inject({
      route: "create",
      status: 500,
      when: ({ body, path }) => path.includes(PAINTER) && !body.input.seed,
    });
    standIn.inject({
      route: "create",
      accepted: true,
      drop: true,
      times: 2,
      when: ({ body, path }) => body.input.seed || path.includes(WRITER),
    });
    const nodes = [{ modelId: PAINTER }, { modelId: PAINTER, with: { seed: 7 } }, { modelId: WRITER }];
    const { status, steps } = await runtime.run(
      fan(3, (n) => nodes[n]),
      "same",
    );
    expect([status, inputs().length, typeof steps[2].value]).toEqual(["succeeded", 3, "string"]);
    expect(standIn.predictions.at(-1)).toMatchObject({ model: PAINTER, input: { prompt: "same" } });
    expect(inputs().at(-1)).toEqual({ prompt: "same" });
  });

  it("pauses if a job under an unfamiliar name fits requests to two models", async () => {
    const models = [WRITER, CRITIC].map((name) =>
      textModel(name, { shownAs: `internal/${name.slice(5)}`, reply: () => name }),
    );
    const { runtime, open, standIn } = await world({ models, listDelayMs: 500 });
    standIn.inject({ route: "create", accepted: true, drop: true, times: 2 });
    const workflow = fan(2, (n) => ({ modelId: [WRITER, CRITIC][n] }));
    const { id, error } = await runtime.run(workflow, "same");
    expect(error.code).toBe("doubtful_job");
    const jobOf = (model) => standIn.predictions.find((prediction) => prediction.model === model).id;
    await expect(open().resume(id, { workflow, adopt: jobOf(WRITER) })).rejects.toThrow("several steps");
    const { steps } = await open().resume(id, { workflow, adopt: jobOf(WRITER), step: "n0" });
    expect([steps.map(({ value }) => value), standIn.predictions.length]).toEqual([[WRITER, CRITIC], 2]);
  });

  it("is not looked for, nor counted, if the connection was refused", async () => {
    const { open, standIn } = await world();
    const live = replicate({ baseUrl: standIn.url, token: standIn.token });
    const closed = await startStandIn({ models: [imageModel(PAINTER)] });
    const refused = replicate({ baseUrl: closed.url, token: closed.token });
    await refused.describe(PAINTER);
    await closed.close();
    // The first request after the close may still be written to a connection that was kept alive.
    await refused.start({ model: PAINTER, input: {} }).catch(() => {});
    let starts = 0;
    const start = (request) => (starts++ === 0 ? refused : live).start(request);
    const result = await open({ providers: [{ ...live, start }] }).run(
      chain([PAINTER, { estimatedCost: 1 }]),
      "x",
    );
    expect([result.cost.usd, starts, standIn.requests.filter(({ route }) => route === "list")]).toEqual([
      1,
      2,
      [],
    ]);
  });
});

it("waits out 429s without using retries, and says why once", async () => {
  const { runtime, standIn, onEvent, notices } = await world();
  standIn.throttle({ creates: 1, perMs: 1000 });
  const result = await runtime.run(fan(10, { modelId: WRITER, retries: 0 }), "x", { onEvent });
  expect([result.status, standIn.predictions.length]).toEqual(["succeeded", 10]);
  expect(notices()).toEqual([expect.stringContaining("limiting how fast")]);
  expect(standIn.requests.filter(({ status }) => status === 429).length).toBeLessThan(25);
});

it("pauses on a 402, and goes on once there is credit", async () => {
  const { runtime, open, standIn } = await world();
  const workflow = chain(WRITER, [PAINTER, { fallback: WRITER }]);
  standIn.inject({ route: "create", status: 402, skip: 1 });
  const first = await runtime.run(workflow, "x");
  expect(first).toMatchObject({
    status: "paused",
    stoppedEarly: false,
    error: { code: "insufficient_credit" },
  });
  await open().resume(first.id, { workflow });
  expect(standIn.predictions.map(({ model }) => model)).toEqual([WRITER, PAINTER]);
});
