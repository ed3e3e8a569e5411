import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AgentRegistry, agent, createRuntime, reportCosts, WorkflowBuilder } from "@replicate-agent/engine";
import { textModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { tempDir } from "../support/temp.js";
import { gate } from "../support/world.js";
import { batchWorld, echo, jsonLines } from "./support.js";

const key = { key: "id" };
const prompts = ({ bought }) => bought.map(({ input }) => input.prompt).sort();

describe("an edited row without a key", () => {
  const STEPS = `
    steps:
      - { agent: acme/writer, input_map: { prompt: topic }, estimated_cost: 0.01 }
      - { agent: acme/painter, input_map: { prompt: look }, estimated_cost: 0.04 }
    output: '[steps.writer.output, output]'`;
  const mug = { topic: "mug", look: "photo" };
  const cup = { topic: "cup", look: "ink" };

  it("pays only for the steps that read the edit, as forecast, and its calls are counted once", async () => {
    const { pass, results, runtime } = await batchWorld(STEPS);
    await pass([mug, cup]);
    const picture = results()[0].output[1];

    const edited = await pass([{ ...mug, topic: "jug" }, cup]);
    expect([prompts(edited), edited.forecast.usd, edited.cost.usd]).toEqual([["jug"], 0.01, 0.11]);
    expect([results()[0].output[1]].flat()[0].sha256).toBe([picture].flat()[0].sha256);
    const { models } = await reportCosts(runtime.store);
    expect(models.map(({ calls }) => calls)).toEqual([2, 3]);
  });

  it("can be edited again and undone, and stand beside the row that it came from, for nothing more", async () => {
    const { pass } = await batchWorld(STEPS);
    await pass([mug]);
    await pass([{ ...mug, topic: "jug" }]);
    const twice = { topic: "jug", look: "oil" };
    expect(prompts(await pass([twice]))).toEqual(["oil"]);
    expect((await pass([mug, twice])).bought).toEqual([]);
    expect((await pass([twice])).bought).toEqual([]);
  });

  it("gives each earlier row to one new row, the closest, and none while the earlier row is still there", async () => {
    const { pass } = await batchWorld(STEPS);
    await pass([{ ...mug, sku: "a" }]);
    const stranger = { topic: "pen", look: "photo", sku: "b" };
    expect(prompts(await pass([stranger, { ...mug, sku: "a", note: "new" }]))).toEqual(["pen", "photo"]);
    expect(
      prompts(await pass([stranger, { ...stranger, sku: "c", topic: "mug" }, { ...mug, sku: "a" }])),
    ).toEqual(["mug", "photo"]);
  });

  it("buys nothing when only cells that no step reads have changed, even if they now look like another row's", async () => {
    const { pass } = await batchWorld(STEPS);
    const [draft, review] = [
      { owner: "ann", state: "draft", week: 1 },
      { owner: "bob", state: "review", week: 2 },
    ];
    await pass([
      { ...mug, ...draft },
      { ...cup, ...review },
    ]);
    expect(
      (
        await pass([
          { ...mug, ...review },
          { ...cup, owner: "cy", state: "done", week: 3 },
        ])
      ).bought,
    ).toEqual([]);
  });

  it("takes over a job that the earlier row left in flight", async () => {
    const { opened, open } = gate();
    const slow = textModel("acme/slow", { reply: () => opened.then(() => "done") });
    const steps = "    steps: [{ agent: acme/slow, input_map: { prompt: topic }, estimated_cost: 1 }]";
    const { pass, standIn, runtime } = await batchWorld(steps, { models: [slow] });
    const stop = new AbortController();
    const first = pass([mug], { detach: stop.signal });
    await standIn.waitFor(() => standIn.predictions.length === 1);
    stop.abort();
    await first;
    open();

    expect(await pass([{ ...mug, look: "oil" }])).toMatchObject({
      status: "succeeded",
      bought: [],
      cost: { usd: 1 },
    });
    expect((await pass([{ ...mug, look: "oil" }])).cost.usd).toBe(1);
    expect((await reportCosts(runtime.store)).total.usd).toBe(1);
  });
});

describe("a row that replaces another", () => {
  const STEPS = `
    steps:
      - { agent: acme/painter, input_map: { prompt: look } }
      - { approval: "Use it?" }
      - { agent: acme/writer, input_map: { prompt: topic } }`;
  const mug = { id: 1, topic: "mug", look: "photo" };

  it("gets answers of its own if it has another key and another cell", async () => {
    const { pass } = await batchWorld(STEPS);
    await pass([mug], key);
    expect(prompts(await pass([{ ...mug, id: 2, topic: "saw" }], key))).toEqual(["photo"]);
  });

  it("keeps a person's answer only if its steps read what they read before", async () => {
    const { pass, runtime } = await batchWorld(STEPS);
    await runtime.approve((await pass([mug])).rows[0].run);
    expect(await pass([{ ...mug, id: 7 }])).toMatchObject({ status: "succeeded", bought: [] });
    expect(await pass([{ ...mug, id: 7, topic: "saw" }])).toMatchObject({ status: "paused", bought: [] });
  });

  it("makes the earlier row's question unanswerable until that row is back", async () => {
    const { pass, runtime, standIn } = await batchWorld(STEPS);
    const [{ run }] = (await pass([mug], key)).rows;
    await pass([{ ...mug, id: "A1" }], key);
    await expect(runtime.approve(run)).rejects.toMatchObject({ code: "row_replaced" });
    expect(standIn.predictions).toHaveLength(1);
    await pass([mug], key);
    expect((await runtime.approve(run)).status).toBe("succeeded");
  });

  it("stops the pass if it has only moved to the next key, as when keys are row numbers", async () => {
    const { pass, standIn } = await batchWorld(STEPS);
    const numbered = (...looks) => looks.map((look, n) => ({ id: n + 1, topic: "mug", look }));
    await pass(numbered("photo", "ink"), key);
    await expect(pass(numbered("oil", "photo", "ink"), key)).rejects.toThrow(
      "already paid for lines 2, 3 under another key",
    );
    expect(standIn.predictions).toHaveLength(2);
    expect((await pass(numbered("oil", "photo", "ink"), { ...key, buyAgain: true })).bought).toHaveLength(3);
  });
});

describe("the forecast is what the pass then spends", () => {
  const WRITE = (prompt) => `{ agent: acme/echo, with: { prompt: "${prompt}" }, estimated_cost: 1 }`;
  const loop = (rounds, more = "") =>
    `    steps: [{ loop: { max_iterations: ${rounds}${more}, steps: [${WRITE("${{ topic }} ${{ iteration }}")}] } }]`;
  const each = (list, before = "") =>
    `    steps: [${before}{ foreach: "${list}", steps: [${WRITE("${{ item }}")}, ${WRITE("${{ output }} again")}] }]`;
  const row = { id: 1, topic: "t", xs: ["a", "b", "c", "d"] };
  const WORDS = `${WRITE("a b c")}, `;

  it.each([
    ["max_iterations is raised", loop(1), loop(5), row, 4],
    ["max_iterations is lowered", loop(3), loop(2), row, 0],
    [
      "max_iterations is raised past an until that held",
      loop(2, ", until: iteration == 1"),
      loop(5, ", until: iteration == 1"),
      row,
      0,
    ],
    [
      "max_iterations is raised past an until that did not",
      loop(2, ", until: iteration == 9"),
      loop(3, ", until: iteration == 9"),
      row,
      1,
    ],
    ["a list is widened", each("xs[:1]"), each("xs"), row, 6],
    ["a list is narrowed", each("xs"), each("xs[1:3]"), row, 0],
    ["a list is moved to another item", each("xs[:1]"), each("xs[1:2]"), row, 2],
    ["a model's list is widened", each("output.split()[:1]", WORDS), each("output.split()", WORDS), row, 4],
    ["a row's list gains an item at its start", each("xs"), each("xs"), { ...row, xs: ["z", ...row.xs] }, 2],
    ["nothing is edited", each("output.split()", WORDS), each("output.split()", WORDS), row, 0],
  ])("after %s", async (_, before, after, edited, usd) => {
    const { pass, dir, load } = await batchWorld(before, { models: [echo("acme/echo")] });
    expect((await pass([row], key)).status).toBe("succeeded");
    writeFileSync(join(dir, "demo.yaml"), `workflows:\n  - name: demo\n${after}`);
    await load("demo.yaml");
    const { forecast, bought } = await pass([edited], key);
    expect([forecast.usd, forecast.openEnded, bought.length]).toEqual([usd, false, usd]);
  });
});

it("keeps the outputs of all 1,005 rows on the default store, and a second pass calls nothing", async () => {
  const agents = new AgentRegistry();
  let calls = 0;
  const provider = { name: "local", run: ({ input }) => `${input.prompt} ${++calls > 0}` };
  agent({ name: "say", provider: "local", model: "m", registry: agents });
  const runtime = createRuntime({ agents, providers: [provider] });
  const workflow = new WorkflowBuilder("many").then("say").build();
  const rows = Array.from({ length: 1005 }, (_, n) => ({ prompt: `p${n}` }));
  const out = join(tempDir(), "out");

  await runtime.batch(workflow, { rows, out });
  const outputs = jsonLines(readFileSync(join(out, "results.jsonl"))).map(({ output }) => output);
  expect(outputs).toEqual(rows.map(({ prompt }) => `${prompt} true`));
  await runtime.batch(workflow, { rows, out });
  expect(calls).toBe(1005);
});
