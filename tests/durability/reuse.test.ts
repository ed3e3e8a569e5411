import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { listRuns, pruneRuns, showRun } from "@replicate-agent/engine";
import { offline } from "@replicate-agent/providers";
import { openSqliteStore } from "@replicate-agent/store-sqlite";
import { textModel } from "@replicate-agent/testing";
import { describe, expect, it, onTestFinished } from "vitest";
import { chain, fan } from "../support/chain.js";
import { CRITIC, gate, modelWith, PAINTER, URI, WRITER, world } from "../support/world.js";

const broken = (name) => textModel(name, { run: () => Promise.reject(new Error("down")) });
const failsOnce = (name) =>
  textModel(name, { reply: (_, { index }) => (index === 0 ? Promise.reject(new Error("down")) : "fine") });
const looker = (failures = 0) =>
  modelWith(
    "acme/look",
    { image: URI, prompt: { type: "string" } },
    (_, { index }) => (index < failures ? Promise.reject(new Error("down")) : "seen"),
    { required: ["image"] },
  );
const modelsOf = ({ predictions }) => predictions.map(({ model }) => model);

describe("a resume", () => {
  it("does not buy again what a fallback made, or what a transform or condition that reads the clock let through", async () => {
    const { runtime, open, standIn } = await world({ models: [broken("acme/down"), failsOnce(CRITIC)] });
    let tested = 0;
    const workflow = chain(
      ["acme/down", { fallback: WRITER }],
      [WRITER, { transform: (text) => `${text} ${performance.now()}`, condition: () => tested++ === 0 }],
      CRITIC,
    );
    const { id } = await runtime.run(workflow, "x");
    expect((await open().resume(id, { workflow })).status).toBe("succeeded");
    expect(modelsOf(standIn)).toEqual(["acme/down", WRITER, WRITER, CRITIC, CRITIC]);
  });

  it("pays for a changed step and what reads it, and not for changed limits or prices", async () => {
    const { runtime, standIn, agent } = await world();
    const build = (first, second) =>
      chain(
        [WRITER, { id: "a", ...first }],
        ["judge", second],
        [PAINTER, { inputMap: { prompt: "steps.a.output" } }],
        "done",
      );
    agent({ name: "done", handler: () => "done" });
    agent({ name: "judge", model: CRITIC }, ({ prompt }) => ({ prompt }));
    const { id } = await runtime.run(build(), "x");
    await runtime.resume(id, {
      workflow: build({ retries: 3, timeout: 9, estimatedCost: 1, fallback: CRITIC, condition: "True" }),
    });
    expect(standIn.predictions).toHaveLength(3);
    agent({ name: "judge", model: CRITIC }, ({ prompt }) => ({ prompt: `Judge: ${prompt}` }));
    await runtime.resume(id, { workflow: build() });
    expect(modelsOf(standIn).slice(3)).toEqual([CRITIC]);
  });

  it.each([
    ["constants", (prompt) => [WRITER, { with: { prompt } }]],
    ["expressions", (prompt) => [PAINTER, { inputMap: { prompt: `"${prompt}"` } }]],
  ])("buys one call when a fourth step is put before three with default ids and %s", async (_, step) => {
    const { runtime, open, standIn, inputs } = await world();
    const views = (...prompts) => chain(...prompts.map(step));
    const first = await runtime.run(views("front", "side", "top"), {});
    const second = await open().resume(first.id, { workflow: views("back", "front", "side", "top") });
    expect(inputs().map(({ prompt }) => prompt)).toEqual(["front", "side", "top", "back"]);
    expect(second.steps.slice(1).map(({ value }) => value)).toEqual(first.steps.map(({ value }) => value));

    await open().resume(first.id, { workflow: views("top", "front", "back") });
    expect(standIn.predictions).toHaveLength(4);
  });

  it("gives a new step a call of its own when an unchanged step has made the same request", async () => {
    const { runtime, standIn } = await world();
    const step = (id, more = {}) => [PAINTER, { id, inputMap: { prompt: "'fox'" }, ...more }];
    const first = await runtime.run(chain(step("a")), {});
    const second = await runtime.resume(first.id, {
      workflow: chain(step("b"), step("a", { condition: "True" })),
    });
    expect([standIn.predictions.length, second.output.value]).toEqual([2, first.output.value]);
  });

  it("runs a handler again when a tool of an agent that it calls is edited, and not otherwise", async () => {
    const { runtime, agent, tool } = await world();
    let runs = 0;
    tool({ name: "price" }, () => "old");
    agent({ name: "inner", tools: ["price"], handler: (_, { callTool }) => callTool("price", {}) });
    agent({ name: "outer", handler: (_, { callAgent }) => (++runs > 0 ? callAgent("inner", {}) : null) });
    const { id } = await runtime.runAgent("outer", {});
    expect([(await runtime.resume(id)).output.value, runs]).toEqual(["old", 1]);
    tool({ name: "price" }, () => "new");
    expect([(await runtime.resume(id)).output.value, runs]).toEqual(["new", 2]);
  });

  it("runs a step again when its local file has other bytes, but not when the file is gone", async () => {
    const { runtime, standIn, dir } = await world({ models: [looker()], files: { "a.png": "one" } });
    const { id } = await runtime.runAgent("acme/look", { image: join(dir, "a.png") });
    writeFileSync(join(dir, "a.png"), "two");
    await runtime.resume(id);
    rmSync(join(dir, "a.png"));
    expect([(await runtime.resume(id)).status, standIn.predictions.length]).toEqual(["succeeded", 2]);
  });

  it("uploads its own copy of a file whose URL has expired, even from a state folder that has moved", async () => {
    const { runtime, open, standIn, stateDir } = await world({ models: [looker(1)] });
    const workflow = chain(PAINTER, "acme/look");
    const first = await runtime.run(workflow, "x");
    standIn.expire();
    await runtime.store.close();
    renameSync(stateDir, `${stateDir}-moved`);
    const store = openSqliteStore(`${stateDir}-moved`);
    onTestFinished(() => store.close());
    expect((await open({ store }).resume(first.id, { workflow })).output.value).toBe("seen");
    expect(modelsOf(standIn)).toEqual([PAINTER, "acme/look", "acme/look"]);
    expect(standIn.uploads.map(({ sha256 }) => sha256)).toEqual([first.steps[0].value.sha256]);
  });

  it("runs a step again when its local file was changed while its call was in flight", async () => {
    const { runtime, open, standIn, dir } = await world({ models: [looker()], files: { "a.png": "one" } });
    standIn.inject({ route: "get", status: 403 });
    const { id } = await runtime.runAgent("acme/look", { image: join(dir, "a.png") });
    writeFileSync(join(dir, "a.png"), "two");
    await open().resume(id);
    await open().resume(id);
    expect(standIn.predictions.map(({ input }) => input.image)).toEqual(
      standIn.uploads.map(({ url }) => url),
    );
    expect(standIn.uploads).toHaveLength(2);
  });

  it("buys nothing again after a new id or a reworded function, also while the call is in flight", async () => {
    const { runtime, open, standIn } = await world();
    standIn.inject({ route: "get", status: 403, when: () => standIn.predictions.length === 3 });
    const before = chain(WRITER, [CRITIC, { transform: (text) => `A${text}` }], PAINTER);
    const after = chain(
      [WRITER, { id: "draft" }],
      [CRITIC, { transform: (draft) => `A${draft}` }],
      [PAINTER, { id: "picture" }],
    );
    const { id, status } = await runtime.run(before, "x");
    const result = await open().resume(id, { workflow: after });
    expect([status, result.status, result.cost.unpriced, standIn.predictions.length]).toEqual([
      "paused",
      "succeeded",
      3,
      3,
    ]);
  });

  it("buys only the new items of a list whose others have moved", async () => {
    const { runtime, inputs } = await world({
      models: [textModel(WRITER, { reply: ({ prompt }) => `${prompt}!` })],
    });
    const over = (...list) =>
      chain(
        { id: "list", value: JSON.stringify(list) },
        { foreach: "output", steps: [{ agent: WRITER, inputMap: { prompt: "steps.list.output[index]" } }] },
      );
    const { id } = await runtime.run(over("b", "c", "c", "d"));
    const { output } = await runtime.resume(id, { workflow: over("a", "d", "b", "c", "c", "c") });
    await runtime.resume(id, { workflow: over("c", "a") });
    expect(
      inputs()
        .slice(4)
        .map(({ prompt }) => prompt)
        .sort(),
    ).toEqual(["a", "c"]);
    expect(output.value).toEqual(["a!", "d!", "b!", "c!", "c!", "c!"]);
  });

  it("runs a handler again when an agent that it calls, directly or not, has changed", async () => {
    const { runtime, agent, standIn } = await world();
    agent({ name: "outer", handler: (input, { callAgent }) => callAgent("inner", input) });
    agent({ name: "inner", handler: (input, { callAgent }) => callAgent("leaf", input) });
    agent({ name: "leaf", model: WRITER });
    const { id } = await runtime.runAgent("outer", "x");
    agent({ name: "leaf", model: CRITIC });
    await runtime.resume(id);
    expect(modelsOf(standIn)).toEqual([WRITER, CRITIC]);
  });

  it("keeps a community model's version, which a new run does not", async () => {
    const version = (digit, options = {}) =>
      textModel("solo/poet", { official: false, version: digit.repeat(64), ...options });
    const { runtime, open, standIn } = await world({ models: [version("a"), failsOnce(CRITIC)] });
    const workflow = chain(CRITIC, "solo/poet");
    const { id } = await runtime.run(workflow, "x");
    standIn.addModel(version("b"));
    await open().resume(id, { workflow });
    await open().run(workflow, "x");
    expect(
      standIn.predictions.filter(({ model }) => model === "solo/poet").map(({ version }) => version[0]),
    ).toEqual(["a", "b"]);
  });

  it("cancels a job that its changed definition no longer wants", async () => {
    const { runtime, open, standIn } = await world({
      models: [textModel(WRITER, { reply: () => gate().opened })],
    });
    const controller = new AbortController();
    const running = runtime.run(chain([WRITER, { id: "a" }]), "x", { detach: controller.signal });
    await standIn.waitFor(() => standIn.predictions.length === 1);
    controller.abort();
    await open().resume((await running).id, { workflow: chain([CRITIC, { id: "a" }]) });
    expect(standIn.predictions.map(({ status }) => status)).toEqual(["canceled", "succeeded"]);
  });

  it("refuses the other mode, another workflow and an unknown id, and leaves the run as it was", async () => {
    const { runtime, open } = await world({ models: [broken(WRITER)] });
    const { id } = await runtime.run(chain(WRITER), "x");
    await expect(open({ providers: [offline()] }).resume(id)).rejects.toMatchObject({ code: "wrong_mode" });
    await expect(runtime.resume(id)).rejects.toMatchObject({ code: "unknown_workflow" });
    await expect(runtime.resume(id, { workflow: fan(1, { modelId: WRITER }) })).rejects.toMatchObject({
      code: "wrong_workflow",
    });
    await expect(runtime.resume("nope")).rejects.toMatchObject({ code: "unknown_run" });
    expect(await listRuns(runtime.store)).toMatchObject([{ id, status: "failed" }]);
  });
});

describe("the cache", () => {
  it("is off unless asked for, and then buys only the step that changed", async () => {
    const { runtime, open, standIn } = await world({ models: [looker()] });
    const build = (prompt) => chain(WRITER, PAINTER, ["acme/look", { with: { prompt } }]);
    await runtime.run(build("a"), "x");
    await runtime.run(build("a"), "x");
    expect(standIn.predictions).toHaveLength(6);
    standIn.expire();
    const result = await open().run(build("b"), "x", { cache: true });
    expect([modelsOf(standIn).slice(6), standIn.uploads.length, result.cost.unpriced]).toEqual([
      ["acme/look"],
      1,
      1,
    ]);
  });

  it("keeps identical calls apart, and lets a step opt in or out", async () => {
    const { runtime, standIn } = await world();
    const hashes = ({ steps }) => steps.map(({ value }) => value.sha256);
    const first = await runtime.run(fan(3, { modelId: PAINTER }), "x", { cache: true });
    const second = await runtime.run(fan(4, { modelId: PAINTER, cache: true }), "x");
    expect([hashes(second).slice(0, 3), new Set(hashes(second)).size, standIn.predictions.length]).toEqual([
      hashes(first),
      4,
      4,
    ]);
    await runtime.run(fan(1, { modelId: PAINTER, cache: false }), "x", { cache: true });
    expect(standIn.predictions).toHaveLength(5);
  });

  it("misses on other bytes under the same name, a new version, a failure and an offline answer", async () => {
    const { runtime, open, standIn, dir } = await world({ models: [looker(1)], files: { "a.png": "one" } });
    const run = (on = open()) => on.runAgent("acme/look", { image: join(dir, "a.png") }, { cache: true });
    await run(open({ providers: [offline()] }));
    expect([(await run()).status, (await run()).output.value, (await run(runtime)).output.value]).toEqual([
      "failed",
      "seen",
      "seen",
    ]);
    expect(standIn.predictions).toHaveLength(2);
    writeFileSync(join(dir, "a.png"), "two");
    await run();
    standIn.addModel({ ...looker(), version: "c".repeat(64) });
    await run();
    expect(standIn.predictions).toHaveLength(4);
  });
});

describe("checkpoints", () => {
  const workflow = chain(PAINTER, ["acme/look", { condition: "False" }], ["acme/look", { id: "last" }]);

  it("restore files and skips, even into another store", async () => {
    const { runtime, open, standIn, dir } = await world({ models: [looker(1)] });
    const checkpointDir = join(dir, "points");
    await runtime.run(workflow, "x", { checkpointDir });
    expect(readdirSync(checkpointDir)).toEqual(["demo_step_0.json", "demo_step_1.json"]);
    const store = openSqliteStore(join(dir, "other"));
    onTestFinished(() => store.close());
    const result = await open({ store }).run(workflow, "x", { checkpointDir, resumeFrom: 2 });
    expect([result.output.value, result.skipped.length, modelsOf(standIn)]).toEqual([
      "seen",
      1,
      [PAINTER, "acme/look", "acme/look"],
    ]);
  });

  it.each([0, 1])("reattach a call still in flight at step %i", async (resumeFrom) => {
    const { opened, open: finish } = gate();
    const { runtime, open, standIn, dir } = await world({
      models: [textModel(CRITIC, { reply: () => opened.then(() => "late") })],
    });
    const steps = chain(...[WRITER, CRITIC].slice(1 - resumeFrom));
    const controller = new AbortController();
    const running = runtime.run(steps, "x", { checkpointDir: dir, detach: controller.signal });
    await standIn.waitFor(() => standIn.predictions.length > resumeFrom);
    await expect(open().run(steps, "x", { checkpointDir: dir, resumeFrom })).rejects.toMatchObject({
      code: "run_held",
    });
    controller.abort();
    await running;
    finish();
    expect((await open().run(steps, "x", { checkpointDir: dir, resumeFrom })).output.value).toBe("late");
    expect(standIn.predictions).toHaveLength(resumeFrom + 1);
  });

  it("refuse what is missing, damaged, from another input, mode or run, or out of range", async () => {
    const { runtime, open, standIn, dir } = await world({ models: [looker()] });
    const resume = (input, resumeFrom, on = runtime) =>
      on.run(workflow, input, { checkpointDir: dir, resumeFrom });
    await expect(resume("x", 1)).rejects.toThrow("demo_step_0.json is missing");
    await runtime.run(workflow, "x", { checkpointDir: dir });
    const older = readFileSync(join(dir, "demo_step_1.json"));
    await runtime.run(workflow, "x", { checkpointDir: dir });
    await expect(resume("y", 1)).rejects.toThrow("different input");
    await expect(resume("x", 3)).rejects.toThrow("are 0 to 2");
    await expect(resume("x", 1, open({ providers: [offline()] }))).rejects.toThrow("this run is offline");
    await expect(open({ providers: [offline()] }).run(workflow, "x", { checkpointDir: dir })).rejects.toThrow(
      "would replace",
    );
    writeFileSync(join(dir, "demo_step_1.json"), older);
    await expect(resume("x", 2)).rejects.toThrow("does not follow");
    writeFileSync(join(dir, "demo_step_0.json"), "{");
    await expect(resume("x", 1)).rejects.toThrow("Cannot read the checkpoint");
    await expect(runtime.run(workflow, "x", { resumeFrom: 1 })).rejects.toThrow("name the folder");
    await expect(runtime.run(fan(1, { modelId: WRITER }), "x", { checkpointDir: dir })).rejects.toThrow(
      "is a DAG",
    );
    expect(standIn.predictions).toHaveLength(4);
  });
});

describe("secret inputs", () => {
  const SECRET = "s3cret-value.+";
  const guarded = modelWith(
    "acme/guarded",
    { prompt: { type: "string" }, key: { type: "string", format: "password", "x-cog-secret": true } },
    ({ key }, { index }) => (index === 0 ? Promise.reject(new Error(`bad ${key}`)) : `used ${key}`),
  );
  const everythingIn = (dir) =>
    readdirSync(dir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && !entry.parentPath.endsWith("holders"))
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"))
      .join();

  it.each([
    ["a mapping", () => ["acme/guarded", { inputMap: { prompt: "output", key: "pass_phrase" } }]],
    [
      "a template",
      () => ["acme/guarded", { with: { prompt: "${{ output }}", key: "Bearer ${{ pass_phrase }}" } }],
    ],
    [
      "a payload function",
      (agent) => [
        agent({ name: "a", model: "acme/guarded" }, ({ p }) => ({ prompt: "x", key: p })),
        { inputMap: { p: "pass_phrase" } },
      ],
    ],
  ])("that arrive by %s reach no store, checkpoint or event, and a resume asks again", async (_, step) => {
    const { runtime, open, standIn, dir, agent, events, onEvent } = await world({ models: [guarded] });
    const workflow = chain([WRITER, { inputMap: { prompt: "prompt" } }], step(agent));
    const { id } = await runtime.run(
      workflow,
      { prompt: "x", pass_phrase: SECRET },
      { onEvent, checkpointDir: join(dir, "points") },
    );
    await expect(open().resume(id, { workflow })).rejects.toMatchObject({
      code: "secret_required",
      inputs: ["pass_phrase"],
    });
    await expect(open().resume(id, { workflow, input: { other: "other" } })).rejects.toMatchObject({
      code: "secret_required",
    });
    const result = await open().resume(id, { workflow, input: { pass_phrase: SECRET }, onEvent });
    expect([result.output.value, standIn.predictions.length]).toEqual([expect.stringContaining(SECRET), 3]);
    for (const text of [everythingIn(dir), JSON.stringify(events)]) {
      expect(text).toContain("[secret:");
      expect(text).not.toContain(SECRET);
      expect(text).not.toContain(standIn.token);
    }
  });

  it("and the token are kept out of an error that a handler throws", async () => {
    const { runtime, standIn, dir, agent } = await world();
    agent({ name: "careless", handler: () => Promise.reject(new Error(`refused ${standIn.token}`)) });
    expect((await runtime.runAgent("careless", "x")).error.message).toBe("refused [token]");
    expect(everythingIn(dir)).not.toContain(standIn.token);
  });

  it("may be replaced on a resume, which buys nothing again", async () => {
    const { runtime, standIn } = await world({ models: [{ ...guarded, run: () => "done" }] });
    const workflow = chain(["acme/guarded", { with: { prompt: "x", key: "${{ k }}" } }], { approval: "?" });
    const { id } = await runtime.run(workflow, { k: SECRET });
    expect([
      (await runtime.approve(id, { workflow, input: { k: "rotated" } })).status,
      standIn.predictions.length,
    ]).toEqual(["succeeded", 1]);
  });

  it("stay hidden when a model streams them back in pieces", async () => {
    const { open, events, onEvent } = await world();
    const run = ({ onChunk }) => {
      for (const piece of ["a s3c", "ret-val", "ue.+ and s3"]) onChunk(piece);
      return "done";
    };
    await open({ providers: [{ name: "replicate", run }] }).runAgent(
      WRITER,
      { prompt: "x", api_key: SECRET },
      { onEvent },
    );
    const streamed = events.filter(({ type }) => type === "step.chunk").map(({ text }) => text);
    expect(streamed.join("")).toMatch(/^a \[secret:[\w-]+\] and s3$/);
  });

  it("are known by their names offline, where there is no schema", async () => {
    const { open, dir } = await world();
    await open({ providers: [offline()] }).runAgent(WRITER, { prompt: "x", hf_token: SECRET });
    expect(everythingIn(dir)).not.toContain(SECRET);
  });
});

it("prunes old succeeded runs with their files, and takes nothing from other runs", async () => {
  const { runtime } = await world({ models: [broken(WRITER)] });
  const { store } = runtime;
  const old = await runtime.runAgent(PAINTER, "x");
  const workflow = chain(PAINTER, [WRITER, { with: { prompt: "p" } }]);
  const unfinished = await runtime.run(workflow, "x", { cache: true });
  expect(await pruneRuns(store)).toEqual([]);
  expect(
    await pruneRuns(store, { olderThan: 0, unfinished: true, discardFiles: true, dryRun: true }),
  ).toHaveLength(2);
  expect(await pruneRuns(store, { olderThan: 0, discardFiles: true })).toEqual([old.id]);
  const kept = (await showRun(store, unfinished.id)).steps[0].value;
  expect([existsSync(old.output.value.path), existsSync(kept.path), kept.sha256]).toEqual([
    false,
    true,
    old.output.value.sha256,
  ]);
});
