import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { showRun, workflow } from "@replicate-agent/engine";
import { expect, it } from "vitest";
import { gate } from "../support/world.js";
import { all, brief, definitionsOf, library, SLOW, until, WORKFLOWS } from "./support.js";

const TEA = { topic: "tea" };

/** Gives what `recover()` carried on, once that has stopped, and the codes of what it left. */
async function recover(runtime, options = {}) {
  const left = [];
  const runs = await runtime.recover({ ...options, onLeft: (_, { code }) => left.push(code) });
  return { results: await Promise.all(runs.map(({ result }) => result)), left };
}

/** Leaves a store as a kill would: its runs are interrupted, and nothing more is written. */
const kill = (runtime) => runtime.store.close();

it("carries on what shutdown, detach or a kill stopped, once, however many runtimes try", async () => {
  const { runtime, open, slowJobs, finish, prompts } = await library();
  const [detaching, killed, detach] = [open(), open(), new AbortController()];
  const runs = [
    await runtime.start("essay", { topic: "a" }),
    await detaching.start("essay", { topic: "b" }, { detach: detach.signal }),
    await killed.start("essay", { topic: "c" }),
  ];
  await slowJobs(3);
  detach.abort();
  await Promise.all([runtime.shutdown(), runs[1].result, kill(killed)]);
  await expect(runtime.start("note", TEA)).rejects.toMatchObject({ code: "shutting_down" });

  finish();
  const recovered = await Promise.all([recover(open()), recover(open())]);
  const results = recovered.flatMap(({ results }) => results);
  expect(results.map(({ id, status }) => `${id} ${status}`).sort()).toEqual(
    runs.map(({ id }) => `${id} succeeded`).sort(),
  );
  expect(new Set(prompts()).size).toBe(9);
  expect(prompts()).toHaveLength(9);
  expect(await recover(open())).toEqual({ results: [], left: [] });
});

it("leaves alone the runs that wait for a person or for money, have ended, or were not started", async () => {
  const { runtime, open, slowJobs, standIn, prompts } = await library();
  standIn.inject({ route: "create", status: 422 });
  for (const [name, options] of [["note"], ["poster"], ["essay", { budget: 0.015 }]])
    await (await runtime.start(name, TEA, options)).result;
  const own = open();
  own.run("essay", TEA).catch(() => {});
  await slowJobs();
  await kill(own);
  const [before, bought] = [await runtime.store.list(), prompts()];
  expect(before.map(({ status }) => status)).toEqual(["interrupted", "paused", "paused", "failed"]);

  expect(await recover(open())).toEqual({ results: [], left: [] });
  expect([await runtime.store.list(), prompts()]).toEqual([before, bought]);
  expect(brief(await all(runtime.events(before[0].id))).at(-1)).toBe("step.started think");
});

it("carries on the branch that was at work in a run that also waits for a person", async () => {
  const { runtime, open, slowJobs, finish, prompts } = await library();
  const { id } = await runtime.start("branches", TEA);
  await slowJobs();
  await until(async () => (await showRun(runtime.store, id)).approvals.length === 2);
  await runtime.shutdown();
  finish();
  const next = open();
  expect((await recover(next)).results).toMatchObject([
    { error: { code: "awaiting_approval" }, cost: { usd: 0.09 } },
  ]);
  expect((await recover(next)).results).toEqual([]);
  expect(prompts()).toHaveLength(3);
});

it("leaves a run whose definitions have changed, even if its request is repeated, until they are as they were", async () => {
  const { runtime, open, slowJobs, finish, dir, load, prompts } = await library();
  const define = (workflows) => {
    writeFileSync(join(dir, "replicate-agent.yaml"), definitionsOf(workflows)["replicate-agent.yaml"]);
    return load("replicate-agent.yaml");
  };
  await runtime.start("essay", TEA, { idempotencyKey: "order" });
  await slowJobs();
  await runtime.shutdown();
  finish();

  const next = open();
  await define({ essay: WORKFLOWS.essay.with(0, { ...WORKFLOWS.essay[0], with: { prompt: "edited" } }) });
  expect(await recover(next)).toEqual({ results: [], left: ["definitions_changed"] });
  for (const repeat of [next.start, next.run])
    await expect(repeat("essay", TEA, { idempotencyKey: "order" })).rejects.toMatchObject({
      code: "definitions_changed",
    });
  await define(WORKFLOWS);
  expect((await recover(next)).results).toMatchObject([{ status: "succeeded" }]);
  expect(prompts()).toHaveLength(3);
});

it("takes the workflows that are not registered, and says which runs need a workflow or a secret", async () => {
  const { runtime, open, slowJobs, finish } = await library();
  const [mine, other] = ["mine", "other"].map((prompt) => workflow([{ agent: SLOW, with: { prompt } }]));
  await runtime.start(mine, {});
  await runtime.start("essay", { ...TEA, api_key: "sk-first-0123456789" });
  await slowJobs(2);
  await runtime.shutdown();
  finish();
  expect((await recover(open())).left.sort()).toEqual(["secret_required", "unknown_workflow"]);
  expect(await recover(open(), { workflows: [other, mine] })).toMatchObject({
    results: [{ status: "succeeded" }],
    left: ["secret_required"],
  });
});

it("does not buy an expired job again, even if it is stopped a second time", async () => {
  const step = (id) => ({ id, agent: SLOW, with: { prompt: id }, retries: 2 });
  const { opened, open: release } = gate();
  const { runtime, open, slowJobs, finish, standIn, tool, prompts } = await library({
    workflows: { pair: [{ parallel: [step("a"), { id: "wait", tool: "wait" }] }] },
  });
  tool({ name: "wait" }, () => opened);
  const { id } = await runtime.start("pair", {});
  await slowJobs();
  await kill(runtime);
  finish();
  await until(() => standIn.predictions[0].status === "succeeded");
  standIn.expire();

  const second = open();
  await second.recover();
  await until(async () =>
    (await showRun(second.store, id)).steps.some(({ error }) => error?.code === "output_expired"),
  );
  await kill(second);
  release();
  expect((await recover(open())).results).toMatchObject([
    { status: "failed", error: { code: "output_expired" } },
  ]);
  expect(prompts()).toEqual(["a"]);
});

it("pauses for a job that is in doubt, and then leaves the run alone", async () => {
  const { runtime, open, standIn, prompts } = await library({ showInput: () => ({}) });
  standIn.inject({ route: "create", accepted: true, hang: true });
  await runtime.start("note", TEA);
  await until(() => prompts().length === 1);
  await kill(runtime);
  const next = open();
  expect((await recover(next)).results).toMatchObject([
    { status: "paused", error: { code: "doubtful_job" } },
  ]);
  expect(await recover(next)).toEqual({ results: [], left: [] });
  expect(prompts()).toHaveLength(1);
});

it("gives up on a run that ends every process that takes it", async () => {
  const { open, tool } = await library({ workflows: { fatal: [{ tool: "fatal" }] } });
  let calls = 0;
  tool({ name: "fatal" }, () => new Promise(() => ++calls));
  let runtime = open();
  await runtime.start("fatal", {});
  for (let deaths = 1; deaths <= 4; deaths += 1) {
    await until(() => calls === deaths);
    await kill(runtime);
    runtime = open();
    if (deaths < 4) await runtime.recover();
  }
  expect(await recover(runtime)).toEqual({ results: [], left: ["crash_loop"] });
});

it("only saves the status of a run that was killed just after it had failed", async () => {
  const { runtime, open, standIn } = await library();
  standIn.inject({ route: "create", status: 422 });
  const { id, result } = await runtime.start("note", TEA);
  await result;
  await runtime.store.hold(id);
  await kill(runtime);
  const next = open();
  expect(await recover(next)).toEqual({ results: [], left: [] });
  expect(await next.store.get(id)).toMatchObject({ status: "failed" });
});

it("lets a tool finish before it shuts down, so that the tool is not called again", async () => {
  const { opened, open: release } = gate();
  const { runtime, open, tool, prompts } = await library({
    workflows: { charge: [{ tool: "charge" }, ...WORKFLOWS.note] },
  });
  let calls = 0;
  tool({ name: "charge" }, () => ++calls && opened.then(() => "paid"));
  await runtime.start("charge", TEA);
  await until(() => calls === 1);
  const shuttingDown = runtime.shutdown();
  setTimeout(release, 200);
  await shuttingDown;
  expect(prompts()).toEqual([]);
  expect((await recover(open())).results).toMatchObject([{ status: "succeeded" }]);
  expect([calls, prompts()]).toEqual([1, ["tea"]]);
});

it("keeps a listener waiting while a started run has no process", async () => {
  const { runtime, open, slowJobs, finish } = await library();
  const { id } = await runtime.start("essay", TEA);
  await slowJobs();
  await kill(runtime);
  const listening = all(open().events(id));
  await new Promise((resolve) => setTimeout(resolve, 300));
  finish();
  await recover(open());
  expect(brief(await listening).slice(4)).toEqual([
    "run.started",
    "step.started think",
    "step.succeeded think",
    "step.started polish",
    "step.succeeded polish",
    "run.finished succeeded",
  ]);
});
