import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { FalFailure, falImageModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { chain } from "../support/chain.js";
import { falWorld, heldModel, PAINTER } from "./support.js";

const failing = (failure, units?) =>
  falImageModel(PAINTER, {
    run(_, { bill }) {
      if (units !== undefined) bill(units);
      throw failure;
    },
  });

const flagging = (...flags) =>
  falImageModel(PAINTER, {
    run(_, { file, bill }) {
      bill(flags.length);
      return {
        images: flags.map((flag) => file("out.png", flag ? "black" : "fine")),
        has_nsfw_concepts: flags,
      };
    },
  });

const item = (type) => ({ detail: [{ loc: ["body", "seed"], msg: "No good", type, input: "PRIVATE" }] });

describe("a failed request", () => {
  it.each([
    [
      "a refused value",
      new FalFailure(422, item("value_error")),
      undefined,
      { retryable: false, charged: true },
    ],
    [
      "a refused value with no units",
      new FalFailure(422, item("value_error")),
      0,
      { retryable: false, charged: false },
    ],
    [
      "a 422 in plain words",
      new FalFailure(422, { detail: "No good" }),
      1.5,
      { retryable: false, charged: true },
    ],
    [
      "a model's own 400",
      new FalFailure(400, { detail: "No good" }),
      0,
      { retryable: false, charged: false },
    ],
    ["a lost runner", new Error("No good"), undefined, { retryable: true, charged: false }],
    [
      "a 500 that only the history confirms",
      new FalFailure(500, { detail: "No good" }),
      undefined,
      { retryable: true, charged: false },
    ],
    [
      "a 500 that says not to retry",
      new FalFailure(500, item("downstream_service_error"), { "X-Fal-Needs-Retry": "0" }),
      undefined,
      { retryable: false, charged: false },
    ],
    [
      "the older retry hint",
      new FalFailure(504, item("generation_timeout"), { "X-Fal-Retryable": "false" }),
      undefined,
      { retryable: false, charged: false },
    ],
  ])("is read from %s", async (_, failure, units, { retryable, charged }) => {
    const result = await (await falWorld({ models: [failing(failure, units)] })).resultOf();
    expect(result).toMatchObject({ status: "failed", charged, error: { code: "request_failed", retryable } });
    expect(result.usage.units).toBe(units);
    expect(result.error.message).toContain("No good");
    expect(JSON.stringify(result)).not.toContain("PRIVATE");
  });

  it.each([
    { route: "result", status: 500 },
    { route: "result", status: 502 },
    { route: "result", status: 400, body: { detail: "Request is still in progress" } },
    { route: "result", cut: true },
    { route: "status", drop: true },
  ])("is not inferred from a passing fault: %o", async (fault) => {
    const { standIn, resultOf } = await falWorld();
    standIn.inject({ ...fault, times: 2 });
    expect(await resultOf(PAINTER, { prompt: "tea", num_images: 3 })).toMatchObject({
      status: "succeeded",
      usage: { units: 3 },
    });
  });
});

describe("a refusal", () => {
  it.each([
    ["of the prompt", failing(FalFailure.contentPolicy()), undefined],
    ["of every picture", flagging(true, true), 2],
  ])("%s is declined and charged, and falls back with no retry", async (_, model, units) => {
    const { standIn, open, define, resultOf } = await falWorld({
      models: [model, falImageModel("acme/other")],
    });
    const workflow = chain([define(PAINTER), { retries: 2, fallback: define("acme/other") }]);
    expect((await open().run(workflow, { prompt: "tea" })).status).toBe("succeeded");
    expect(standIn.jobs.map((job) => job.model)).toEqual([PAINTER, "acme/other"]);
    const result = await resultOf();
    expect(result).toMatchObject({
      status: "failed",
      charged: true,
      error: { declined: true, retryable: false },
    });
    expect(result.usage.units).toBe(units);
  });

  it("of some pictures keeps the others, and counts them all", async () => {
    const { run, resultOf } = await falWorld({ models: [flagging(true, false)] });
    const events = [];
    const { output } = await run(undefined, undefined, { onEvent: (event) => events.push(event) });
    expect(output.value.images.map(({ path }) => readFileSync(path, "utf8"))).toEqual(["fine"]);
    expect(events.find(({ type }) => type === "notice").message).toContain("blacked out 1 of 2 pictures");
    expect((await resultOf()).usage).toMatchObject({ outputs: 2, units: 2 });
  });
});

describe("a 403", () => {
  it.each(["submit", "initiate"])(
    "for no credit at %s pauses the run, and a resume carries on",
    async (route) => {
      const { standIn, run, resume, dir, requestsTo } = await falWorld({ files: { "a.png": "a" } });
      standIn.setCredit(false);
      const paused = await run({
        prompt: "tea",
        ...(route === "initiate" && { image_url: join(dir, "a.png") }),
      });
      expect(paused).toMatchObject({
        status: "paused",
        error: { code: "insufficient_credit" },
        cost: { usd: 0 },
      });
      expect(requestsTo(route).map(({ status }) => status)).toEqual([403]);
      standIn.setCredit(true);
      expect((await resume(paused)).status).toBe("succeeded");
      expect(standIn.jobs).toHaveLength(1);
    },
  );

  it.each([
    ["permission_denied", "rejected"],
    ["rejected_key", "unauthenticated"],
  ])("of the type %s is %s", async (type, code) => {
    const { standIn, resultOf } = await falWorld();
    standIn.inject({ route: "submit", status: 403, body: { detail: "No", type } });
    await expect(resultOf()).rejects.toMatchObject({ code });
  });
});

describe("a cancel", () => {
  const start = (provider) => provider().start({ model: PAINTER, input: { prompt: "tea" } });

  it("is free in the queue", async () => {
    const { provider } = await falWorld({ models: [falImageModel(PAINTER, { queueMs: 600_000 })] });
    expect(await provider().cancel(await start(provider))).toMatchObject({
      status: "canceled",
      charged: false,
    });
  });

  it("may be charged once the model runs", async () => {
    const { provider, standIn } = await falWorld({ models: [heldModel().model] });
    const handle = await start(provider);
    await standIn.waitFor(() => standIn.jobs[0].status === "running");
    expect(await provider().cancel(handle)).toMatchObject({ status: "canceled", charged: true });
  });

  it("keeps the output of a model that goes on regardless", async () => {
    const { model, release } = heldModel({ ignoresCancel: true });
    const { provider, standIn, requestsTo } = await falWorld({ models: [model] });
    const handle = await start(provider);
    await standIn.waitFor(() => standIn.jobs[0].status === "running");
    const canceling = provider().cancel(handle);
    await standIn.waitFor(() => requestsTo("status").some(({ status }) => status === 202));
    release();
    expect(await canceling).toMatchObject({ status: "succeeded", usage: { units: 1 } });
  });
});

describe("a result that the queue has dropped", () => {
  /** Leaves a run paused, with a finished job whose result it has never read. */
  async function pausedBeforeResult(options = {}) {
    const world = await falWorld({ provider: { patience: 0.2 }, ...options });
    const lift = world.standIn.inject({ route: "result", drop: true, times: Infinity });
    const paused = await world.run();
    expect(paused).toMatchObject({ status: "paused", error: { code: "unreachable" } });
    lift();
    world.standIn.expire();
    return { ...world, paused };
  }

  it.each([false, true])("is read from the history (its status is gone too: %s)", async (isStatusGone) => {
    const { standIn, resume, paused } = await pausedBeforeResult();
    if (isStatusGone) standIn.inject({ route: "status", status: 404, times: Infinity });
    expect((await resume(paused)).output.value.images[0].mediaType).toBe("image/png");
    expect(standIn.jobs).toHaveLength(1);
  });

  it("fails the step, and buys nothing, if the history has no output", async () => {
    const { standIn, resume, paused } = await pausedBeforeResult({ history: { payloads: false } });
    expect(await resume(paused)).toMatchObject({ status: "failed", error: { code: "output_expired" } });
    expect(standIn.jobs).toHaveLength(1);
  });

  it("pauses if fal knows nothing of the request", async () => {
    const { standIn, resume, paused } = await pausedBeforeResult({ history: { delayMs: Infinity } });
    standIn.inject({ route: "status", status: 404, times: Infinity });
    expect(await resume(paused)).toMatchObject({ status: "paused", error: { code: "unknown_job" } });
  });
});

it("keeps the key from the store, errors and file hosts, even if fal quotes it", async () => {
  const { standIn, run, dir, stateDir, store } = await falWorld({ files: { "a.png": "a" } });
  const secret = standIn.key.split(":")[1];
  standIn.addModel(
    falImageModel("acme/echo", {
      run: (_, { partnerFile }) => ({ images: [partnerFile("a.png", "a")], note: `key ${standIn.key}` }),
    }),
  );
  standIn.addModel(failing(new Error(`bad ${standIn.key}`)));
  const runs = [await run({ prompt: "tea", image_url: join(dir, "a.png") }, "acme/echo"), await run()];
  standIn.inject({ route: "submit", status: 400, body: { detail: `bad ${secret}` } });
  runs.push(await run());

  expect(runs.map(({ status }) => status)).toEqual(["succeeded", "failed", "failed"]);
  const toHosts = standIn.requests.filter(({ route }) => route === "upload" || route === "download");
  expect(toHosts.map(({ route }) => route)).toEqual(["upload", "download"]);
  const records = await Promise.all(runs.map(({ id }) => store.records(id)));
  expect(JSON.stringify([runs.map(({ error }) => error), toHosts, records])).not.toContain(secret);
  for (const entry of readdirSync(stateDir, { recursive: true, withFileTypes: true }).filter((each) =>
    each.isFile(),
  ))
    expect(readFileSync(join(entry.parentPath, entry.name)).includes(secret)).toBe(false);
});
