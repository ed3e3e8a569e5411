import { falImageModel, providerConformance } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { falWorld, HISTORY_MODES, heldModel, PAINTER } from "./support.js";

const LOST_REPLY = { route: "submit", accepted: true, drop: true };
const DOUBTFUL = { status: "paused", error: { code: "doubtful_job" } };

describe.each(HISTORY_MODES)("with a history that lists a request from its %s", (from) => {
  it("keeps looking for a lost submit until it is listed", async () => {
    const { standIn, run, requestsTo } = await falWorld({
      history: { from, delayMs: Infinity },
      provider: { listDelay: 30 },
    });
    standIn.inject(LOST_REPLY);
    const running = run();
    await standIn.waitFor(() => requestsTo("history").length >= 2);
    standIn.setHistory({ from });
    expect((await running).status).toBe("succeeded");
    expect(standIn.jobs).toHaveLength(1);
  });

  it("never takes an empty history for no job, and buys again only when told to", async () => {
    const { standIn, run, resume, requestsTo } = await falWorld({ history: { from } });
    standIn.inject({ route: "submit", status: 503 });
    const paused = await run();
    expect(paused).toMatchObject(DOUBTFUL);
    expect(await resume(paused)).toMatchObject(DOUBTFUL);
    expect(requestsTo("submit")).toHaveLength(1);
    expect((await resume(paused, { buyAgain: true })).status).toBe("succeeded");
    expect(standIn.jobs).toHaveLength(1);
  });
});

it("pauses while a running job is unlisted, and a plain resume finds it once it has ended", async () => {
  const { model, release } = heldModel();
  const { standIn, run, resume } = await falWorld({ models: [model], history: { from: "end" } });
  standIn.inject(LOST_REPLY);
  const paused = await run();
  expect(paused).toMatchObject(DOUBTFUL);
  expect(await resume(paused)).toMatchObject(DOUBTFUL);
  release();
  await standIn.waitFor(() => standIn.jobs[0].status === "succeeded");
  expect((await resume(paused)).status).toBe("succeeded");
  expect(standIn.jobs).toHaveLength(1);
});

it("pauses while a queued job is unlisted, and adopts it by its id", async () => {
  const models = [falImageModel(PAINTER, { queueMs: 600_000 })];
  const { standIn, run, resume, requestsTo } = await falWorld({ models, history: { from: "start" } });
  standIn.inject(LOST_REPLY);
  const paused = await run();
  expect(paused).toMatchObject(DOUBTFUL);
  await expect(resume(paused, { adopt: "no-such-job" })).rejects.toThrow("no-such-job");

  const detach = new AbortController();
  const resumed = resume(paused, { adopt: standIn.jobs[0].id, detach: detach.signal });
  await standIn.waitFor(() => requestsTo("status").filter(({ status }) => status === 202).length >= 2);
  detach.abort();
  expect((await resumed).error?.code).not.toBe("doubtful_job");
  expect(standIn.jobs).toHaveLength(1);
});

it("names a job whose input the account does not store, and does not adopt it unasked", async () => {
  const { standIn, run, resume } = await falWorld({ history: { payloads: false } });
  standIn.inject(LOST_REPLY);
  const paused = await run();
  expect(paused).toMatchObject(DOUBTFUL);
  expect(paused.error.message).toContain(standIn.jobs[0].id);
  expect((await resume(paused, { adopt: standIn.jobs[0].id })).status).toBe("succeeded");
  expect(standIn.jobs).toHaveLength(1);
});

it("pauses if the key may not read the history", async () => {
  const { standIn, run } = await falWorld();
  standIn.inject(LOST_REPLY);
  standIn.inject({
    route: "history",
    status: 403,
    body: { error: { message: "Not allowed" } },
    times: Infinity,
  });
  expect(await run()).toMatchObject(DOUBTFUL);
  expect(standIn.jobs).toHaveLength(1);
});

it.each([-3_600_000, 3_600_000])(
  "finds its job on a later page, among others, when fal's clock is off by %i ms",
  async (clockSkewMs) => {
    const { standIn, run, resume, provider } = await falWorld({
      clockSkewMs,
      history: { delayMs: Infinity },
    });
    standIn.inject(LOST_REPLY);
    const paused = await run({ prompt: "tea", seed: 777 });
    const other = provider();
    for (let seed = 0; seed < 110; seed += 1)
      await other.start({ model: PAINTER, input: { prompt: "tea", seed } });
    standIn.setHistory({});
    expect((await resume(paused)).output.value.seed).toBe(777);
    expect(standIn.jobs).toHaveLength(111);
  },
);

it("only names an identical job that is dated long after the lost submit", async () => {
  const { provider } = await falWorld();
  const { id } = await provider().start({ model: PAINTER, input: { prompt: "tea" } });
  const suspects = [];
  const context = {
    signal: new AbortController().signal,
    matches(input, job) {
      if (!input && job) suspects.push(job.id);
      return input?.prompt === "tea";
    },
    claim: async () => true,
    isClaimed: async () => false,
  };
  expect(await provider().recover({ model: PAINTER, sentAt: Date.now() - 600_000 }, context)).toBeUndefined();
  expect(suspects).toEqual([id]);
});

it("would fail the conformance suite if it took an empty history for no job", async () => {
  const { model, release } = heldModel();
  const { standIn, provider } = await falWorld({ models: [model], history: { from: "end" } });
  const cases = providerConformance({
    provider: () => ({ ...provider(), recover: async () => undefined }),
    model: PAINTER,
    input: { prompt: "tea" },
    unknownModel: "acme/nobody",
    failing: { input: {} },
    slow: {},
    finishSlow: release,
    countJobs: () => standIn.jobs.length,
    listsRunningJobs: false,
  });
  await expect(cases.find(({ name }) => name.endsWith("whose job is running")).run()).rejects.toThrow(
    "running unlisted",
  );
});
