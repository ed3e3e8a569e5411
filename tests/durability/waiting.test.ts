import { AgentWorkflow, createRuntime, showRun } from "@replicate-agent/engine";
import { imageModel, textModel } from "@replicate-agent/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { chain, fan } from "../support/chain.js";
import { CRITIC, gate, PAINTER, WRITER, world } from "../support/world.js";

/** A world whose writer answers only once `finish()` is called. */
async function slowWorld(options = {}) {
  const { opened, open: finish } = gate();
  const context = await world({
    models: [textModel(WRITER, { reply: () => opened.then(() => "late") })],
    ...options,
  });
  const { standIn } = context;
  const waiting = (count = 1) =>
    standIn.waitFor(() => standIn.requests.filter(({ route }) => route === "stream").length >= count);
  return { ...context, finish, waiting, statuses: () => standIn.predictions.map(({ status }) => status) };
}

describe("polls", () => {
  it("outlast 503s, 429s, resets and silence with one prediction", async () => {
    const { runtime, standIn } = await world({ provider: { idleTimeout: 0.4 } });
    for (const fault of [
      { status: 503 },
      { status: 429, body: { retry_after: 0.2 } },
      { drop: true },
      { hang: true },
    ]) {
      standIn.inject({ route: "get", ...fault });
    }
    expect([(await runtime.runAgent(PAINTER, "x")).status, standIn.predictions.length]).toEqual([
      "succeeded",
      1,
    ]);
  });

  it("do not take partial output for a result", async () => {
    const reply = "one two three four five six";
    const { runtime, standIn } = await world({
      models: [textModel(WRITER, { reply: () => reply, durationMs: 400, streams: false })],
    });
    expect((await runtime.runAgent(WRITER, "x")).output.value).toBe(reply);
    expect(standIn.requests.filter(({ route }) => route === "get").length).toBeGreaterThan(1);
  });

  it.each([
    ["get", { hang: true }],
    ["get", { status: 401 }],
    ["get", { status: 404 }],
    ["download", { status: 404 }],
    ["download", { cut: true }],
  ])("pause the run and keep the job when %s only gives %j", async (route, fault) => {
    const { runtime, open, standIn } = await world({ provider: { idleTimeout: 0.3, patience: 0.3 } });
    const workflow = chain([PAINTER, { retries: 1, retryDelay: 0, fallback: CRITIC }]);
    const restore = standIn.inject({ route, times: Infinity, ...fault });
    const { id, status } = await runtime.run(workflow, "x");
    restore();
    expect([status, (await open().resume(id, { workflow })).status, standIn.predictions.length]).toEqual([
      "paused",
      "succeeded",
      1,
    ]);
  });
});

describe("timeouts", () => {
  it("cancel the job and fail the attempt when the user set one", async () => {
    const { runtime, statuses } = await slowWorld();
    const result = await runtime.run(
      chain([WRITER, { timeout: 0.1, retries: 1, retryDelay: 0, fallback: { agent: CRITIC, timeout: 30 } }]),
      "x",
    );
    expect([result.status, statuses()]).toEqual(["succeeded", ["canceled", "canceled", "succeeded"]]);
  });

  it("keep a job whose cancel answers succeeded", async () => {
    const { runtime, standIn } = await world();
    standIn.inject({ route: "get", hang: true, times: Infinity });
    const result = await runtime.run(chain([PAINTER, { retries: 1 }]), "x", { timeout: 0.3 });
    expect([result.output.value.mediaType, standIn.predictions.length]).toEqual(["image/png", 1]);
  });

  it("are not set by default, and the user is told of a cold start", async () => {
    const { runtime, standIn, onEvent, notices } = await world({
      models: [imageModel(PAINTER, { startMs: 3000 })],
    });
    const timers = vi.spyOn(globalThis, "setTimeout");
    onTestFinished(() => timers.mockRestore());
    const running = runtime.runAgent(PAINTER, "x", { onEvent });
    await standIn.waitFor(() => standIn.requests.filter(({ route }) => route === "get").length > 1);
    for (const [fire, ms] of timers.mock.calls) if (ms === 20_000) fire();
    expect([(await running).status, notices()]).toEqual([
      "succeeded",
      [expect.stringContaining("is starting up")],
    ]);
  });

  it("on a provider without jobs count only silence", async () => {
    const silence = gate();
    const run = async ({ reportProgress, signal }) => {
      for (let minutes = 0; minutes < 27; minutes += 9) {
        await vi.advanceTimersByTimeAsync(9 * 60_000);
        signal.throwIfAborted();
        reportProgress();
      }
      silence.open();
      await vi.advanceTimersByTimeAsync(10 * 60_000);
      return "too late";
    };
    const { agent, agents } = await world();
    agent({ name: "thinker", provider: "local", model: "m", estimatedCost: 0.5 });
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => vi.useRealTimers());
    const running = createRuntime({ agents, providers: [{ name: "local", run }] }).runAgent("thinker", "x");
    await silence.opened;
    expect(await running).toMatchObject({ error: { code: "timeout" }, cost: { usd: 0.5 } });
  });
});

describe("stopping a run", () => {
  it("cancels jobs in flight, and starts no fallback and nothing queued", async () => {
    const { runtime, waiting, statuses } = await slowWorld({ concurrency: 2 });
    const controller = new AbortController();
    const running = runtime.run(fan(4, { modelId: WRITER, retries: 1, fallback: CRITIC }), "x", {
      signal: controller.signal,
    });
    await waiting(2);
    controller.abort();
    expect([(await running).status, statuses()]).toEqual(["canceled", ["canceled", "canceled"]]);
  });

  it("gives up on a download that keeps failing, and keeps the job", async () => {
    const { runtime, standIn } = await world();
    const restore = standIn.inject({ route: "download", status: 503, times: Infinity });
    const controller = new AbortController();
    const running = runtime.runAgent(PAINTER, "x", { signal: controller.signal });
    await standIn.waitFor(() => standIn.requests.some(({ route }) => route === "download"));
    controller.abort();
    const { id, status } = await running;
    restore();
    expect([status, (await runtime.resume(id)).status, standIn.predictions.length]).toEqual([
      "canceled",
      "succeeded",
      1,
    ]);
  });

  it("creates nothing under a signal that has already aborted", async () => {
    const { runtime, standIn } = await world();
    expect((await runtime.runAgent(WRITER, "x", { signal: AbortSignal.abort() })).status).toBe("canceled");
    expect(standIn.predictions).toEqual([]);
  });

  it.each([
    [{ delayMs: 300 }, "canceled"],
    [{ drop: true }, "processing"],
  ])("cancels the job of a create in flight only if its reply names it (%j)", async (fault, status) => {
    const { runtime, standIn, statuses } = await slowWorld({ listDelayMs: 300 });
    standIn.inject({ route: "create", accepted: true, ...fault });
    const controller = new AbortController();
    const running = runtime.runAgent(WRITER, "x", { signal: controller.signal });
    await standIn.waitFor(() => standIn.predictions[0]?.status === "processing");
    controller.abort();
    expect([(await running).status, statuses()]).toEqual(["canceled", [status]]);
  });

  it("finishes jobs in flight after a failure, so that a resume has them", async () => {
    const { runtime, open, standIn, finish, waiting, agent } = await slowWorld();
    let broken = true;
    agent({
      name: "late-failure",
      handler: async () => {
        if (broken)
          throw new Error(
            await waiting()
              .then(() => setTimeout(finish, 50))
              .then(() => "no"),
          );
      },
    });
    const workflow = new AgentWorkflow({ name: "w" })
      .addAgent("paid", { modelId: WRITER })
      .addAgent("free", { agent: "late-failure" });
    const { id, steps } = await runtime.run(workflow, "x");
    expect(steps.map(({ status }) => status)).toEqual(["succeeded", "failed"]);
    standIn.expire();
    broken = false;
    expect([(await open().resume(id, { workflow })).output.value.paid, standIn.predictions.length]).toEqual([
      "late",
      1,
    ]);
  });

  it("leaves jobs going when detached, says when they expire, and lets one of two resumes have them", async () => {
    const { runtime, open, finish, waiting, statuses, onEvent, notices } = await slowWorld();
    const controller = new AbortController();
    const running = runtime.runAgent(WRITER, "x", { detach: controller.signal, onEvent });
    await waiting();
    controller.abort();
    const { id, status } = await running;
    expect([status, statuses(), notices()]).toEqual([
      "paused",
      ["processing"],
      [expect.stringContaining("Outputs expire from")],
    ]);
    const first = open().resume(id);
    await waiting(2);
    await expect(open().resume(id)).rejects.toMatchObject({ code: "run_held" });
    finish();
    expect([(await first).output.value, statuses()]).toEqual(["late", ["succeeded"]]);
  });

  it.each(["held", "detached"])("cancels a %s run from elsewhere", async (state) => {
    const { runtime, open, waiting, statuses, events, onEvent } = await slowWorld();
    const controller = new AbortController();
    const running = runtime.runAgent(WRITER, "x", { detach: controller.signal, onEvent });
    await waiting();
    if (state === "detached") await Promise.all([running, controller.abort()]);
    await open().cancel(events[0].run);
    await running;
    expect([(await showRun(runtime.store, events[0].run)).status, statuses()]).toEqual([
      "canceled",
      ["canceled"],
    ]);
  });
});

it("reports a deleted output before anything is bought again", async () => {
  const { runtime, open, standIn } = await world({ models: [imageModel(PAINTER)] });
  const workflow = chain([PAINTER, { retries: 2, retryDelay: 0, fallback: CRITIC, estimatedCost: 0.04 }]);
  standIn.inject({ route: "download", status: 404 });
  const { id } = await runtime.run(workflow, "x");
  standIn.expire();
  expect(await open().resume(id, { workflow })).toMatchObject({
    status: "failed",
    error: { code: "output_expired" },
    cost: { usd: 0.04 },
  });
  expect(standIn.predictions).toHaveLength(1);
  expect(await open().resume(id, { workflow })).toMatchObject({ status: "succeeded", cost: { usd: 0.08 } });
});
