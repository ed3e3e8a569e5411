import { readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { showRun } from "@replicate-agent/engine";
import { openSqliteStore } from "@replicate-agent/store-sqlite";
import { imageModel, textModel } from "@replicate-agent/testing";
import { describe, expect, it, onTestFinished } from "vitest";
import { PIPELINE } from "../cli/support.js";
import { gate } from "../support/world.js";
import { BATCH, batchProject, csv, KEYED, products } from "./support.js";

/** A painter that does something first. */
function painter(before) {
  const model = imageModel("acme/painter");
  return {
    ...model,
    run: async (input, context) => (await before(input, context)) ?? model.run(input, context),
  };
}

/** A painter that holds every prediction after the first few, until the gate is opened. */
function slowAfter(count: number) {
  const { opened, open } = gate();
  return { open, model: painter((_, { index }) => (index >= count ? opened : undefined)) };
}

const paintings = (standIn) => standIn.predictions.filter(({ model }) => model === "acme/painter");

describe("the same command again", () => {
  it("pays only for what failed or changed, over 500 rows", { timeout: 240_000 }, async () => {
    const failing = new Set(["topic 7..", "topic 400.."]);
    const flaky = painter(({ prompt }) => {
      if (failing.delete(prompt)) throw new Error("out of ink");
    });
    const rows = products(500);
    const { pass, results, write } = await batchProject(rows, { models: [flaky] });

    const first = await pass();
    expect([first.code, first.forecast, first.bought.length]).toEqual([1, "$35.00", 1500]);
    expect(first.stdout).toContain("498 done, 2 failed");
    expect(first.stderr).toMatch(/row p7, line 9: painter: .*out of ink/);
    expect(results().map(({ sku }) => sku)).toEqual(rows.map((row) => row.split(",")[0]));
    expect(await pass()).toMatchObject({ code: 0, forecast: "$0.08", bought: ["painter", "painter"] });

    const shuffled = rows.with(3, "p3,something else").reverse();
    write("rows.csv", csv("sku,topic", ...shuffled));
    expect(await pass()).toMatchObject({
      code: 0,
      forecast: "$0.07",
      bought: ["writer", "critic", "painter"],
    });
    expect(results()[0]).toMatchObject({
      sku: "p499",
      cost: { usd: 0.07 },
      output: { path: "files/p499/painter.png" },
    });

    write("replicate-agent.yaml", PIPELINE.replace("agent: painter", "agent: painter, with: { seed: 1 }"));
    expect(await pass()).toMatchObject({ code: 0, forecast: "$20.00", bought: Array(500).fill("painter") });
  });

  it("after a kill ends with one prediction for each row and step", async () => {
    const { model, open } = slowAfter(10);
    const { start, pass, standIn, results, dir } = await batchProject(products(30), { models: [model] });
    const { child, done } = start([...KEYED, "--concurrency", "8"]);
    await standIn.waitFor(() => paintings(standIn).length >= 14);
    child.kill("SIGKILL");
    await done;
    open();
    expect((await pass()).code).toBe(0);
    expect(new Set(standIn.predictions.map(({ input }) => input.prompt)).size).toBe(90);
    expect(standIn.predictions).toHaveLength(90);

    // The kill can land between a create's record and its request. That create is counted, since it might have been sent.
    const store = openSqliteStore(join(dir, ".replicate-agent"));
    onTestFinished(() => store.close());
    expect(results()).toHaveLength(30);
    for (const { run, cost } of results()) {
      const calls = (await showRun(store, run)).steps.flatMap((step) => step.calls);
      const lost = calls.filter(({ error }) => error?.code === "lost_start");
      expect(cost.usd).toBeCloseTo(0.07 + lost.reduce((sum, { usd }) => sum + usd, 0), 6);
    }
  });

  it.each([
    ["a column that nothing reads", BATCH, "sku,topic,Notes\n007,mug,ok\n008,cup,\n", "line 2"],
    ["keys that lost their zeros", KEYED, "sku,topic\n7,mug\n8,cup\n", "lines 2, 3"],
  ])("keeps the results of rows that differ only in %s", async (_, command, saved, lines) => {
    const { pass, write, results, read } = await batchProject(["007,mug", "008,cup"]);
    await pass(command);
    const pictures = () =>
      results().map(({ output }) => read(`out/${[output].flat()[0].path}`).toString("hex"));
    const before = pictures();
    write("rows.csv", saved);
    const stderr = expect.stringContaining(`an edit of an earlier row is on ${lines}.`);
    expect(await pass(command)).toMatchObject({ code: 0, bought: [], stderr });
    expect(pictures()).toEqual(before);
  });

  it("after a killed redo keeps the rows that it had drawn, and after a finished one draws again", async () => {
    const { model, open } = slowAfter(9);
    const { start, pass, standIn } = await batchProject(products(6), { models: [model] });
    await pass();
    const redo = [...KEYED, "--redo", "painter", "--cache", "--concurrency", "1"];
    const { child, done } = start(redo);
    await standIn.waitFor(() => paintings(standIn).length === 10);
    child.kill("SIGKILL");
    await done;
    open();
    expect(await pass(redo)).toMatchObject({ code: 0, bought: ["painter", "painter"] });
    expect((await pass(redo)).bought).toHaveLength(6);
    // The critic gives the same answer again, so the picture that was made from it is kept.
    expect((await pass([...KEYED, "--redo", "critic", "--only", "p2"])).bought).toEqual(["critic"]);
  });

  it("after an approval finishes the row, within the batch's budget", async () => {
    const yaml = PIPELINE.replace("- { agent: critic }", "- { approval: Paint it? }");
    const { pass, results, has } = await batchProject(products(2), {
      files: { "replicate-agent.yaml": yaml },
    });
    const first = await pass([...KEYED, "--budget", "0.07"]);
    const [one, two] = results().map(({ run }) => run);
    expect(first).toMatchObject({ code: 3, stdout: expect.stringContaining(`runs approve ${one}`) });
    expect(await pass(["runs", "approve", one])).toMatchObject({ code: 0, bought: ["painter"] });
    expect(await pass(["runs", "approve", two])).toMatchObject({ code: 3, bought: [] });
    expect(await pass([...KEYED, "--budget", "1"])).toMatchObject({ code: 0, bought: ["painter"] });
    expect([has("out/files/p0/painter.png"), has("out/painter.png")]).toEqual([true, false]);
  });
});

describe("keys", () => {
  it("get folders of their own inside --out", async () => {
    const keys = ["00123", "AB/12", "ab/12", "../x", "CON", "..", "é".repeat(300)];
    const { pass, dir, results } = await batchProject(keys.map((key) => `${key},a`));
    expect((await pass()).code).toBe(0);
    expect(results().map(({ sku }) => sku)).toEqual(keys);
    const folders = ["00123", "AB_12", "ab_12_2", "_x", "CON_", "_", "é".repeat(60)];
    expect(results().map(({ output }) => output.path)).toEqual(
      folders.map((name) => `files/${name}/painter.png`),
    );
    expect(readdirSync(join(dir, "out/files")).sort()).toEqual(folders.sort());
  });

  it("are refused when repeated, with both lines", async () => {
    const { refusal, has } = await batchProject(["a,1", 'b,"2\n2"', "", "a,3"]);
    expect(await refusal(KEYED)).toContain('the key "a" is on both line 2 and line 6');
    expect(has("out")).toBe(false);
  });
});

describe("a batch stops", () => {
  it.each([
    [401, 1, "refused the token"],
    [402, 3, "402"],
  ])("on a %i, and carries on later", async (status, code, message) => {
    const { pass, standIn, results } = await batchProject(products(10));
    const lift = standIn.inject({ route: "create", status, skip: 3, times: Infinity });
    expect(await pass([...KEYED, "--concurrency", "1"])).toMatchObject({
      code,
      stderr: expect.stringContaining(message),
    });
    expect(results().filter((row) => row.status === "pending")).toHaveLength(8);
    lift();
    expect((await pass()).bought).toHaveLength(27);
  });

  it("on Ctrl-C, with results, and refuses a second process until then", async () => {
    const { start, run, standIn, results } = await batchProject(products(5), {
      models: [slowAfter(1).model],
    });
    const { child, done } = start([...KEYED, "--concurrency", "1", "--json"]);
    await standIn.waitFor(() => paintings(standIn).length === 2);
    expect(await run(KEYED)).toMatchObject({ code: 2, stderr: expect.stringContaining("already running") });
    child.kill("SIGINT");
    const { code, events } = await done;
    expect([code, events().at(-1).type]).toEqual([130, "batch.finished"]);
    expect(results().map(({ status }) => status)).toEqual([
      "succeeded",
      "canceled",
      "pending",
      "pending",
      "pending",
    ]);
  });
});

describe("an --out", () => {
  it("is refused where everything would be bought again", async () => {
    const { pass, dir } = await batchProject(products(1));
    await pass();
    const refused = (text) => ({ code: 2, bought: [], stderr: expect.stringContaining(text) });
    expect(await pass([...KEYED, "--state-dir", "other"])).toMatchObject(
      refused(join(dir, ".replicate-agent")),
    );
    expect(await pass([...KEYED, "--offline"])).toMatchObject(refused("is real"));
    expect(await pass(BATCH)).toMatchObject(refused('by the key "sku"'));
  });

  it("keeps its rows from being pruned, and says so if they were pruned while it was away", async () => {
    const { pass, json, dir } = await batchProject(products(2));
    await pass();
    const prune = ["runs", "prune", "--older-than", "0", "--unfinished"];
    expect((await json(prune)).removed).toEqual([]);
    expect(await json(["runs", "list"])).toHaveLength(2);
    renameSync(join(dir, "out"), join(dir, "away"));
    expect((await json(prune)).removed).toHaveLength(2);
    renameSync(join(dir, "away"), join(dir, "out"));
    expect(await pass()).toMatchObject({ code: 2, bought: [] });
  });

  it("keeps what the batch did not write", async () => {
    const files = { "out/results.csv": "mine", "out/files/p0/painter.png": "my picture" };
    const { pass, read, write, dir, results } = await batchProject(products(1), { files });
    expect(await pass()).toMatchObject({
      code: 2,
      bought: [],
      stderr: expect.stringContaining("results.csv"),
    });
    rmSync(join(dir, "out/results.csv"));
    await pass();
    const before = read("out/files/p0/painter.2.png");
    await pass([...KEYED, "--redo", "painter"]);
    expect(read(`out/${results()[0].output.path}`)).not.toEqual(before);
    expect(readdirSync(join(dir, "out/files/p0"))).toEqual(["painter.2.png", "painter.png"]);
    expect(String(read("out/files/p0/painter.png"))).toBe("my picture");
    write("out/results.csv", "my notes");
    expect([(await pass()).code, String(read("out/results.csv"))]).toEqual([2, "my notes"]);
  });

  it("has results in which no text is a formula and no name is taken twice", async () => {
    const yaml = `${PIPELINE}    output: '{"topic": steps.critic.output, "picture": output}'`;
    const { pass, read } = await batchProject([], {
      models: [textModel("acme/critic", { reply: () => '=HYPERLINK("x")' })],
      files: { "replicate-agent.yaml": yaml, "rows.csv": csv("sku,topic,status", "-5,@a;=b,new") },
    });
    await pass();
    expect(
      String(read("out/results.csv"))
        .replace(/[0-9a-f]{16}/, "RUN")
        .split("\r\n"),
    ).toEqual([
      "\uFEFFsku,topic,status,result_status,error,cost,run,output_topic,picture",
      `-5,"'@a;=b",new,succeeded,,0.07,RUN,"'=HYPERLINK(""x"")",files/_5/painter.png`,
      "",
    ]);
  });
});
