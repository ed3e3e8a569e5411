import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  createRuntime,
  file,
  listRuns,
  memoryStore,
  pruneRuns,
  reportCosts,
  showRun,
  workflow,
} from "@replicate-agent/engine";
import { describe, expect, it } from "vitest";
import { library, SLOW, until } from "./support.js";

const TEA = { topic: "tea" };
const KEY = { idempotencyKey: "order-17" };

describe("start", () => {
  it("resolves once the run is journalled, and lets it go on", async () => {
    const { runtime, open, finish, prompts } = await library();
    const run = await runtime.start("essay", TEA, { labels: { customer: "acme" }, budget: 1 });
    expect(await showRun(open().store, run.id)).toMatchObject({
      status: "running",
      input: TEA,
      labels: { customer: "acme" },
      settings: { budget: 1 },
    });
    finish();
    expect(await run.result).toMatchObject({ id: run.id, status: "succeeded" });
    expect(prompts()).toHaveLength(3);
  });

  it.each([
    ["an unknown workflow", "nope", {}, "unknown_workflow"],
    ["an empty key", "note", { idempotencyKey: "" }, "invalid_option"],
    ["a label that is no text", "note", { labels: { order: 17 } }, "invalid_option"],
    ["a label with an odd name", "note", { labels: { "a=b": "c" } }, "invalid_option"],
    ["an option of run() alone", "note", { resumeFrom: 1 }, "unknown_key"],
  ])("refuses %s, and stores nothing", async (_, name, options, code) => {
    const { runtime } = await library();
    await expect(runtime.start(name, TEA, options)).rejects.toMatchObject({ code });
    expect(await runtime.store.list()).toEqual([]);
  });

  it("leaves a key free when its run is refused", async () => {
    const { runtime } = await library();
    await expect(runtime.start("note", {}, KEY)).rejects.toThrow("topic");
    expect(await runtime.run("note", TEA, KEY)).toMatchObject({ status: "succeeded" });
  });

  it("heeds the caller's own signal and listener", async () => {
    const { runtime, slowJobs, standIn, events, onEvent } = await library();
    const stop = new AbortController();
    const run = await runtime.start("essay", TEA, { signal: stop.signal, onEvent });
    await slowJobs();
    stop.abort();
    expect(await run.result).toMatchObject({ status: "canceled" });
    expect(standIn.predictions.at(-1)).toMatchObject({ model: SLOW, status: "canceled" });
    expect(events.at(-1)).toMatchObject({ type: "run.finished", status: "canceled" });
  });
});

describe("an idempotency key", () => {
  it("gives simultaneous requests one run and one result, in one runtime or several", async () => {
    const { runtime, open, finish, prompts } = await library();
    const runtimes = [runtime, open(), open()];
    const runs = await Promise.all(
      Array.from({ length: 9 }, (_, n) => runtimes[n % 3].start("essay", TEA, KEY)),
    );
    finish();
    const results = await Promise.all(runs.map(({ result }) => result));
    for (const result of results) expect(result).toEqual(results[0]);
    expect(await runtime.run("essay", TEA, KEY)).toEqual(results[0]);
    expect(await runtime.store.list()).toHaveLength(1);
    expect(prompts()).toHaveLength(3);
  });

  it("is refused for another workflow, input, file or mode", async () => {
    const { runtime, open, dir, prompts } = await library({ files: { "a.png": "one" } });
    const photo = () => ({ photo: file(join(dir, "a.png")) });
    const conflict = { code: "key_conflict" };
    const { id } = await runtime.run("restyle", photo(), KEY);
    expect((await runtime.run("restyle", photo(), KEY)).id).toBe(id);

    await expect(runtime.start("note", { ...photo(), ...TEA }, KEY)).rejects.toMatchObject(conflict);
    await expect(runtime.run("restyle", { ...photo(), more: 1 }, KEY)).rejects.toMatchObject(conflict);
    const { offline } = await import("@replicate-agent/providers");
    await expect(open({ providers: [offline()] }).run("restyle", photo(), KEY)).rejects.toMatchObject(
      conflict,
    );
    writeFileSync(join(dir, "a.png"), "two");
    await expect(runtime.run("restyle", photo(), KEY)).rejects.toMatchObject(conflict);
    expect(prompts()).toHaveLength(1);
  });

  it("tells apart workflows that have no names", async () => {
    const { runtime, agent } = await library();
    const [a, b] = ["a", "b"].map((name) => workflow([agent({ name, handler: () => name })]));
    await runtime.run(a, "x", KEY);
    await expect(runtime.run(b, "x", KEY)).rejects.toMatchObject({ code: "key_conflict" });
  });

  it("takes the keys of an input in any order, and a new secret", async () => {
    const { runtime } = await library();
    const first = await runtime.run("note", { topic: "tea", api_key: "sk-first-0123456789" }, KEY);
    expect((await runtime.run("note", { api_key: "sk-second-0123456789", topic: "tea" }, KEY)).id).toBe(
      first.id,
    );
  });

  it("gives a failure, a cancellation or a pause again, and buys nothing", async () => {
    const { runtime, standIn, slowJobs, prompts } = await library();
    standIn.inject({ route: "create", status: 422 });
    const failed = await runtime.run("note", TEA, { idempotencyKey: "a" });
    const paused = await runtime.run("poster", TEA, { idempotencyKey: "b" });
    const started = await runtime.start("essay", TEA, { idempotencyKey: "c" });
    await slowJobs();
    await runtime.cancel(started.id);
    const bought = prompts();

    expect(failed.status).toBe("failed");
    expect(await runtime.run("note", TEA, { idempotencyKey: "a" })).toEqual(failed);
    expect(await runtime.run("poster", TEA, { idempotencyKey: "b" })).toEqual(paused);
    expect(await runtime.run("essay", TEA, { idempotencyKey: "c" })).toEqual(await started.result);
    expect(prompts()).toEqual(bought);
  });

  it("carries on a run that was cut short, with the secret that the repeat brings", async () => {
    const { runtime, open, slowJobs, finish, prompts } = await library();
    const input = { ...TEA, api_key: "sk-first-0123456789" };
    await runtime.start("essay", input, KEY);
    await slowJobs();
    await runtime.shutdown();
    finish();
    expect(await open().run("essay", input, KEY)).toMatchObject({ status: "succeeded" });
    expect(prompts()).toHaveLength(3);
  });

  it("has a waiting repeat take the run over when its holder stops", async () => {
    const { runtime, open, slowJobs, finish, prompts } = await library();
    await runtime.start("essay", TEA, KEY);
    const repeat = await open().start("essay", TEA, KEY);
    await slowJobs();
    await runtime.shutdown();
    finish();
    expect(await repeat.result).toMatchObject({ status: "succeeded" });
    expect(prompts()).toHaveLength(3);
  });

  it.each([0, 1, 2])("has one run although its maker died after %i of the run's records", async (count) => {
    const { runtime, open, prompts } = await library();
    const dying = open();
    const create = async (run) => {
      const hold = await dying.store.create(run);
      let left = count;
      const sync = () => dying.store.close().then(() => Promise.reject(new Error("killed")));
      return {
        ...hold,
        append: (record) => left-- > 0 && hold.append(record),
        sync,
        release: async () => {},
      };
    };
    const store = new Proxy(dying.store, {
      get: (own, name) => (name === "create" ? create : (own[name]?.bind?.(own) ?? own[name])),
    });
    await expect(open({ store }).start("note", TEA, { ...KEY, budget: 1 })).rejects.toThrow("killed");
    expect(await runtime.recover()).toEqual([]);

    const { id } = await runtime.run("note", TEA, KEY);
    expect(await runtime.store.list()).toMatchObject([{ id, status: "succeeded" }]);
    expect(prompts()).toEqual(["tea"]);
  });

  it("is remembered by a memory store that forgets other runs", async () => {
    const { agent, agents } = await library();
    let calls = 0;
    const flow = workflow([agent({ name: "count", handler: () => ++calls })]);
    const runtime = createRuntime({ agents, store: memoryStore({ keep: 1 }) });
    await runtime.run(flow, "x", KEY);
    for (const input of ["y", "z"]) await runtime.run(flow, input);
    expect((await runtime.run(flow, "x", KEY)).output.value).toBe(1);
  });
});

describe("labels", () => {
  it("select runs, add up their costs, and go with a pruned run", async () => {
    const { runtime } = await library();
    const { store } = runtime;
    const run = async (name, labels) => (await runtime.run(name, TEA, { labels })).id;
    const ids = [
      await run("note", { customer: "acme", plan: "pro" }),
      await run("poster", { customer: "acme" }),
      await run("note", { customer: "zed" }),
      await run("note", {}),
    ];
    const found = async (query) => (await listRuns(store, query)).map(({ id }) => ids.indexOf(id));

    expect(await found({ labels: { customer: "acme" } })).toEqual([1, 0]);
    expect(await found({ labels: { customer: "acme", plan: "pro" } })).toEqual([0]);
    expect(await found({ labels: { customer: "acme" }, status: ["paused"] })).toEqual([1]);
    expect(await found({ workflow: "note", limit: 2 })).toEqual([3, 2]);

    const groups = async (by) =>
      (await reportCosts(store, { by })).groups.map(({ name, usd, calls }) => [name, usd, calls]);
    expect(await groups("customer")).toEqual([
      ["acme", 0.05, 2],
      [null, 0.01, 1],
      ["zed", 0.01, 1],
    ]);
    expect(await groups("constructor")).toEqual([[null, 0.07, 4]]);
    expect(await groups("step")).toEqual([
      ["poster/picture", 0.04, 1],
      ["note/draft", 0.03, 3],
    ]);
    expect(await groups("workflow")).toEqual([
      ["poster", 0.04, 1],
      ["note", 0.03, 3],
    ]);
    const days = await groups("day");
    expect(days.at(-1)[0]).toMatch(/^\d{4}-\d\d-\d\d$/);
    expect(days.reduce((sum, [, , calls]) => sum + calls, 0)).toBe(4);

    await pruneRuns(store, { olderThan: 0 });
    expect(await found({ labels: { customer: "acme" } })).toEqual([1]);
  });
});

describe("an answer to a run that is still at work", () => {
  const asked = (store, id, count) =>
    until(async () => {
      const { approvals } = await showRun(store, id);
      return approvals.length === count && approvals;
    });

  it("is journalled at once by the holder, from any runtime, and takes effect without a resume", async () => {
    const { runtime, open, finish, prompts } = await library();
    const run = await runtime.start("branches", TEA);
    const [first, second] = await asked(runtime.store, run.id, 2);
    const answers = [
      open().approve(run.id, { question: first.question }),
      runtime.reject(run.id, { question: second.question, note: "bluer" }),
    ];
    await asked(runtime.store, run.id, 0);
    finish();

    const result = await run.result;
    expect(result).toMatchObject({ status: "paused", approvals: [{ step: second.step }] });
    for (const answer of answers) expect(await answer).toEqual(result);
    expect(prompts().sort()).toEqual(["caption 1", "scene 1", "scene 2", "scene 2\nbluer", "think tea"]);
  });

  it("counts once if several arrive together", async () => {
    const { runtime, open, finish, prompts } = await library();
    const run = await runtime.start("branches", TEA);
    const [{ question }] = await asked(runtime.store, run.id, 2);
    const answers = Promise.allSettled(
      [runtime, open(), open()].map((each) => each.reject(run.id, { question })),
    );
    await asked(runtime.store, run.id, 1);
    finish();
    expect((await answers).map(({ reason }) => reason?.code ?? "taken").sort()).toEqual([
      "question_closed",
      "question_closed",
      "taken",
    ]);
    expect(prompts().filter((prompt) => prompt === "scene 1")).toHaveLength(2);
  });

  it("is refused, and never applied later, if the holder asks a person itself", async () => {
    const { runtime, open, finish } = await library();
    const run = await runtime.start("branches", TEA, { onApproval: () => undefined });
    const [{ question }] = await asked(runtime.store, run.id, 2);
    await expect(open().approve(run.id, { question })).rejects.toMatchObject({ code: "run_held" });
    finish();
    await run.result;
    expect((await runtime.resume(run.id)).approvals).toHaveLength(2);
  });
});

it("keeps rows that are approved together within their batch's budget", async () => {
  const { runtime, dir, prompts } = await library();
  const rows = ["a", "b", "c", "d"].map((topic) => ({ topic }));
  const batch = await runtime.batch("gated", { rows, out: join(dir, "out"), budget: 0.04 });
  await runtime.batch("gated", { rows, out: join(dir, "out"), budget: 0.025 });
  const results = await Promise.all(batch.rows.map(({ run }) => runtime.approve(run)));
  expect(results.map(({ error }) => error?.code ?? "done").sort()).toEqual([
    "done",
    "done",
    "over_budget",
    "over_budget",
  ]);
  expect(prompts()).toHaveLength(2);
});
