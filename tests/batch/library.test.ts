import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { textModel } from "@replicate-agent/testing";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { modelWith } from "../support/world.js";
import { batchWorld, csv } from "./support.js";

const WRITE = "    steps: [{ agent: acme/writer, estimated_cost: 0.01 }]";
const TWO_STEPS = `
    steps:
      - { agent: acme/writer, input_map: { prompt: topic }, estimated_cost: 0.01 }
      - { agent: acme/painter, input_map: { prompt: look }, estimated_cost: 0.04 }
    output: '[steps.writer.output, output]'`;
const key = { key: "id" };
const prompts = (count: number) => Array.from({ length: count }, (_, id) => ({ id, prompt: `p${id}` }));
const models = ({ bought }) => bought.map(({ model }) => model.replace("acme/", "")).sort();

describe("rows", () => {
  it("that are edited pay only for the steps that read the change", async () => {
    const { pass, results } = await batchWorld(TWO_STEPS);
    const row = { id: 1, topic: "a", look: "b", note: "c" };
    await pass([row], key);
    const [first] = results();
    expect(await pass([{ ...row, note: "d" }], key)).toMatchObject({ bought: [], forecast: { usd: 0 } });
    const edited = await pass([{ ...row, topic: "e" }], key);
    expect([models(edited), edited.forecast.usd]).toEqual([["writer"], 0.01]);
    expect((await pass([row], key)).bought).toEqual([]);
    expect(results()[0].output).toEqual(first.output);
  });

  it("pay nothing for a column that a step with no mapping is not sent", async () => {
    const { pass } = await batchWorld(WRITE);
    await pass([{ id: 1, prompt: "a", note: "b" }], key);
    expect(await pass([{ id: 1, prompt: "a", note: "c" }], key)).toMatchObject({
      bought: [],
      forecast: { usd: 0 },
    });
  });

  it("name files beside the rows file, which count by their bytes wherever it is", async () => {
    const rows = csv("id,prompt,image", "1,a,in.png");
    const { pass, dir } = await batchWorld("    steps: [{ agent: acme/painter }]", {
      files: { "data/rows.csv": rows, "data/in.png": "one" },
    });
    await pass("data/rows.csv", key);
    expect((await pass("data/rows.csv", key)).bought).toEqual([]);
    writeFileSync(join(dir, "data/in.png"), "two");
    expect(await pass("data/rows.csv", key)).toMatchObject({ bought: [{}], forecast: { unpriced: 1 } });
    mkdirSync(join(dir, "copy"));
    writeFileSync(join(dir, "copy/rows.csv"), rows);
    writeFileSync(join(dir, "copy/in.png"), "three");
    expect((await pass("copy/rows.csv", key)).bought).toHaveLength(1);
  });

  it("without a key are separate though identical, and keep their work while they are away", async () => {
    const { pass } = await batchWorld(WRITE);
    const rows = [{ prompt: "a" }, { prompt: "a" }, { prompt: "b" }];
    expect((await pass(rows)).bought).toHaveLength(3);
    expect(await pass([rows[2]])).toMatchObject({ bought: [], cost: { usd: 0.03 } });
    expect((await pass(rows.toReversed())).bought).toEqual([]);
  });

  it("are all checked before the first call", async () => {
    const { pass, standIn } = await batchWorld(WRITE);
    const rows = [
      { prompt: "a" },
      { prompt: "b", seed: "many" },
      { prompt: "c" },
      { prompt: "d", seed: "few" },
    ];
    await expect(pass(rows)).rejects.toThrow(/2 rows cannot run.*\n {2}line 2: .*"many".*\n {2}line 4: /);
    expect(standIn.predictions).toEqual([]);
  });

  it("keep the model version that the batch began with", async () => {
    const version = (digit) => textModel("acme/writer", { official: false, version: digit.repeat(64) });
    const { pass, standIn, open, out } = await batchWorld(WRITE, { models: [version("a")] });
    await pass(prompts(1));
    standIn.addModel(version("b"));
    await open().batch("demo", { rows: prompts(2), out });
    expect(standIn.predictions.map((prediction) => prediction.version[0])).toEqual(["a", "a"]);
  });

  it("keep their secrets out of results and events", async () => {
    const inputs = { prompt: { type: "string" }, pass: { type: "string", format: "password" } };
    const leaky = modelWith("acme/leaky", inputs, ({ prompt, pass }) => {
      if (prompt === "fail") throw new Error(`bad ${pass}`);
      return `used ${pass}`;
    });
    const { pass, out, events, results } = await batchWorld(
      "    steps: [{ agent: acme/leaky, input_map: { prompt: prompt, pass: code } }]",
      { models: [leaky] },
    );
    const rows = ["ok", "fail"].map((prompt) => ({ prompt, code: "hunter2", "API key": "hunter3" }));
    await pass(rows);
    const again = await pass(rows);
    expect(again.bought.map(({ input }) => input)).toEqual([{ prompt: "fail", pass: "hunter2" }]);
    expect(results()[0]).toMatchObject({ code: "[secret]", "API key": "[secret]", output: "used [secret]" });
    expect(
      JSON.stringify([events, again.rows, results(), readFileSync(join(out, "results.csv"), "utf8")]),
    ).not.toContain("hunter");
  });
});

describe("a budget", () => {
  it("finishes rows before it begins others, and is the total over all passes", async () => {
    const { pass } = await batchWorld(TWO_STEPS);
    const rows = prompts(20).map(({ id }) => ({ id, topic: "a", look: "b" }));
    const first = await pass(rows, { ...key, budget: 0.27 });
    expect(first).toMatchObject({
      status: "paused",
      counts: { succeeded: 5, paused: 1, pending: 14 },
      cost: { usd: 0.26 },
    });
    expect((await pass(rows.slice(5), key)).bought).toEqual([]);
    const second = await pass(rows.toReversed(), { ...key, budget: 0.3 });
    expect([models(second), second.counts.succeeded]).toEqual([["painter"], 6]);
  });

  it("finishes rows whose lists are not known beforehand", async () => {
    const { pass } = await batchWorld(`
    steps:
      - { agent: acme/writer, estimated_cost: 0.01 }
      - { foreach: "[output, output, output]", steps: [{ agent: acme/painter, estimated_cost: 0.03 }] }`);
    expect(await pass(prompts(20), { budget: 0.4 })).toMatchObject({
      counts: { succeeded: 4 },
      forecast: { openEnded: true },
    });
  });
});

describe("a redo", () => {
  const NESTED = `
    steps:
      - id: scenes
        foreach: "[1, 2]"
        steps:
          - { agent: acme/writer, with: { prompt: "\${{ prompt }} \${{ item }}" } }
          - { id: picture, agent: acme/painter }
      - { agent: acme/critic, input_map: { prompt: input.prompt } }
    output: '[steps.scenes.output, output]'`;

  it("draws nested steps and those that read them anew, despite the cache, and no others", async () => {
    const { pass } = await batchWorld(NESTED, {
      models: [textModel("acme/writer", { reply: (_, { id }) => id })],
    });
    const redo = async (step) => models(await pass(prompts(1), { cache: true, redo: step }));
    await redo(undefined);
    expect(await redo("picture")).toEqual(["painter", "painter"]);
    expect(await redo("scenes/writer")).toEqual(["painter", "painter", "writer", "writer"]);
    expect(await redo("scenes")).toHaveLength(4);
    expect(await redo(undefined)).toEqual([]);
  });

  it("refuses an unknown step or key", async () => {
    const { pass } = await batchWorld(NESTED);
    await expect(pass(prompts(1), { redo: "critik" })).rejects.toThrow('Did you mean "critic"');
    await expect(pass(prompts(1), { ...key, redo: "critic", only: ["9"] })).rejects.toThrow(
      'No row has the key "9"',
    );
  });
});

describe("a model's open breaker", () => {
  /** Moves the clock on past the breaker's wait whenever nothing is happening. */
  async function withFailures(count: number) {
    const reply = (_, { index }) => {
      if (index < count) throw new Error("overloaded");
      return "fine";
    };
    const made = await batchWorld(WRITE, { models: [textModel("acme/writer", { reply })], concurrency: 1 });
    const { now } = Date;
    let [ahead, seen] = [0, 0];
    const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + ahead);
    const timer = setInterval(() => {
      if (
        made.notices().some((notice) => notice.includes("in a row")) &&
        seen === made.standIn.requests.length
      )
        ahead += 31_000;
      seen = made.standIn.requests.length;
    }, 200);
    onTestFinished(() => {
      clearInterval(timer);
      clock.mockRestore();
    });
    return made;
  }

  it("makes rows wait, and fails none", async () => {
    const { pass } = await withFailures(5);
    expect((await pass(prompts(20))).counts).toMatchObject({ failed: 5, succeeded: 15 });
  });

  it("stops the batch if the model stays down", async () => {
    const { pass } = await withFailures(Infinity);
    expect(await pass(prompts(50))).toMatchObject({
      error: { code: "circuit_open" },
      counts: { failed: 8, pending: 42 },
    });
  });
});

describe("a condition on a cell", () => {
  const STEPS = `
    steps:
      - { agent: acme/writer, input_map: { prompt: topic }, estimated_cost: 0.01 }
      - { agent: acme/painter, condition: want, estimated_cost: 0.1 }
      - { approval: Fine?, condition: "False" }`;
  const row = (want, topic = "tea") => [{ id: "1", topic, want }];

  it("is in the forecast when only that cell has changed", async () => {
    const { pass, events, onEvent } = await batchWorld(STEPS);
    await pass(row(""), { key: "id" });
    await pass(row("y"), { key: "id", onEvent });
    expect(events.findLast(({ type }) => type === "batch.started").forecast.usd).toBe(0.1);
  });

  it.each(["FALSE", "0"])("is refused when the text %s would count as true", async (want) => {
    const { pass, standIn } = await batchWorld(STEPS);
    await expect(pass(row(want))).rejects.toThrow(`want is the text "${want}", which counts as true`);
    expect(standIn.predictions).toEqual([]);
  });

  it("goes on pointing at its copy of a file that the state folder has lost", async () => {
    const { pass, results, stateDir } = await batchWorld(STEPS);
    await pass(row("y"), { key: "id" });
    const [{ output }] = results();
    rmSync(join(stateDir, "files"), { recursive: true });
    await pass(row("y"), { key: "id" });
    expect([results()[0].output, JSON.stringify(output)]).toEqual([
      output,
      expect.stringContaining('"files/1/painter.png"'),
    ]);
  });

  it("keeps the results when a redo does not fit the budget or has nothing to draw", async () => {
    const { pass, results } = await batchWorld(STEPS);
    await pass(row("y"), { budget: 0.15 });
    await expect(pass(row("y"), { redo: "painter" })).rejects.toThrow("needs a budget of $0.21");
    await expect(pass(row("y"), { redo: "approval" })).rejects.toThrow("calls nothing");
    await pass(row("y"));
    expect(results()).toMatchObject([{ status: "succeeded", cost: { usd: 0.11 } }]);
  });
});
