import { readdirSync } from "node:fs";
import { join } from "node:path";
import { textModel } from "@replicate-agent/testing";
import { describe, expect, test } from "vitest";
import { gate, modelWith, URI } from "../support/world.js";
import { CONTROLS, failsOnce, fanOut, HOSTILE, NO_TOKEN, project, RUN } from "./support.js";

const ASK = ["agents", "run", "acme/writer", "--input", '"hello"'];
const replying = (reply) => [textModel("acme/writer", { reply })];
const handler = (source: string) => ({
  "replicate-agent.config.ts": `import { agent } from "@replicate-agent/core"; agent({ name: "work", handler: ${source} });`,
});

describe("in a pipe", () => {
  test("a run is plain text that ends with its files, cost and id", async () => {
    const { run, dir } = await project({ models: replying(() => "Spring\n  is here") });
    const { code, stdout, stderr } = await run(RUN, { env: { FORCE_COLOR: "1" } });
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    expect(stdout).toMatch(
      /\[Step 1\/3\] writer\n✓ writer {2}\d+\w+\nSpring\n {2}is here\n\n\[Step 2\/3\] critic/,
    );
    expect(stdout).toContain(`File: ${dir}/.replicate-agent/files/`);
    expect(stdout).toMatch(/Cost: \$0\.07 \(estimated\)\nRun: {2}\w{12} succeeded/);
    expect(stdout).not.toMatch(CONTROLS);
    expect(stdout).not.toMatch(/[│╭]/);
  });

  test("parallel steps keep their texts whole", async () => {
    const models = ["a", "b"].map((id) => textModel(`acme/${id}`, { reply: () => `${id} `.repeat(40) }));
    const { run } = await project({
      models,
      durationMs: 200,
      files: { "replicate-agent.yaml": fanOut("a", "b") },
    });
    const { stdout } = await run(["workflows", "run", "fan", "--input", '"go"']);
    for (const id of ["a", "b"]) expect(stdout).toMatch(new RegExp(`✓ ${id} .*\n(${id} ){40}\n`));
  });

  test("an output expression's value is shown", async () => {
    const yaml = `workflows: [{ name: w, steps: [{ agent: acme/writer }], output: '{"size": len(output)}' }]`;
    const { run } = await project({
      models: replying(() => "four"),
      files: { "replicate-agent.yaml": yaml },
    });
    expect((await run(["workflows", "run", "w", "--input", '"go"'])).stdout).toContain(
      'Result\n{\n  "size": 4\n}',
    );
  });

  test("unpriced is not zero, and an offline cost is a forecast", async () => {
    const { run } = await project();
    expect((await run(ASK)).stdout).toContain("Cost: 1 unpriced call\n");
    expect((await run([...RUN, "--offline"], NO_TOKEN)).stdout).toContain("Cost: $0.07 (offline forecast)");
  });

  test("a closed pipe loses nothing", async () => {
    const held = gate();
    const { start, json, standIn, has } = await project({
      models: replying(() => held.opened.then(() => "text")),
    });
    const { child, done } = start([...RUN, "--out", "out"]);
    await standIn.waitFor(() => standIn.predictions.length === 1);
    child.stdout.destroy();
    child.stderr.destroy();
    held.open();
    expect((await done).code).toBe(0);
    expect(has("out/painter.png")).toBe(true);
    expect(await json(["runs", "list"])).toMatchObject([{ status: "succeeded" }]);
  });
});

describe("--json", () => {
  test("prints one event a line, run.finished last", async () => {
    const { run, dir } = await project({ durationMs: 100 });
    const events = (await run([...RUN, "--json", "--out", "out"])).events();
    const step = ["step.started", "step.succeeded"];
    const types = events.map(({ type }) => type).filter((type) => type !== "step.chunk");
    expect(types).toEqual(["run.started", ...step, ...step, ...step, "run.finished"]);
    expect(events.at(-1)).toMatchObject({
      run: events[0].run,
      status: "succeeded",
      cost: { usd: 0.07, unpriced: 0 },
      files: [join(dir, "out/painter.png")],
    });
  });

  test("what a handler prints goes to stderr, made printable", async () => {
    const { run } = await project({
      files: handler(
        `() => { console.log("one"); process.stdout.write("\\x1b["); process.stdout.write("2Jtwo"); return 1; }`,
      ),
    });
    const { stderr, events } = await run(["agents", "run", "work", "--json"]);
    expect(stderr).toBe("one\ntwo\n");
    expect(events()).toHaveLength(4);
  });

  test("large output is not cut off", async () => {
    const { run } = await project({ files: handler(`() => "x".repeat(3e6)`) });
    expect((await run(["agents", "run", "work", "--json"])).events().at(-1).output.value).toHaveLength(3e6);
  });
});

describe("untrusted text", () => {
  test("loses its control characters, which --json escapes", async () => {
    const { run, json } = await project({ models: replying(() => HOSTILE) });
    const plain = await run(ASK);
    expect(plain.stdout).toContain("\nsafe text\n");
    const events = await run([...ASK, "--json"]);
    expect(events.events().at(-1).output.value).toBe(HOSTILE);
    const [{ id }] = await json(["runs", "list"]);
    for (const { stdout } of [plain, events, await run(["runs", "show", id])])
      expect(stdout).not.toMatch(CONTROLS);
  });

  test("never shows the token or a secret input", async () => {
    const token = "r8_0123456789abcdef";
    const inputs = { key: { type: "string", format: "password" } };
    const { run } = await project({
      token,
      models: [modelWith("acme/leaky", inputs, ({ key }) => `${key} and ${token}`)],
    });
    for (const mode of [[], ["--json"]]) {
      const { stdout, stderr } = await run([
        "agents",
        "run",
        "acme/leaky",
        "--input",
        '{"key": "hunter22"}',
        ...mode,
      ]);
      expect(stdout).toContain("] and [token]");
      expect(stdout + stderr).not.toMatch(/hunter22|r8_0123/);
    }
  });
});

describe("--out", () => {
  test("keeps an earlier file: the same content is left, and other content gets a new name", async () => {
    const { run, read, dir } = await project();
    const names = () => readdirSync(join(dir, "out")).sort();
    expect((await run([...RUN, "--out", "out", "--cache"])).stdout).toContain(`File: ${dir}/out/painter.png`);
    const first = read("out/painter.png");
    await run([...RUN, "--out", "out", "--cache"]);
    expect(names()).toEqual(["painter.png"]);
    await run([...RUN, "--out", "out"]);
    expect(names()).toEqual(["painter-2.png", "painter.png"]);
    expect(read("out/painter.png")).toEqual(first);
  });

  test("numbers a step's files", async () => {
    const draw = (_, { file }) => [file("a.png", "one"), file("b.txt", "two")];
    const { run, read } = await project({
      models: [modelWith("acme/two.files", {}, draw, { output: { type: "array", items: URI } })],
    });
    await run(["agents", "run", "acme/two.files", "--out", "a/b"]);
    expect([read("a/b/two_files_1.png"), read("a/b/two_files_2.txt")].map(String)).toEqual(["one", "two"]);
  });

  test("takes earlier steps' files when the output has none, and says when there are none", async () => {
    const yaml =
      "workflows: [{ name: w, steps: [{ agent: acme/painter }, { agent: acme/writer, with: { prompt: hi } }] }]";
    const { run, has } = await project({ files: { "replicate-agent.yaml": yaml } });
    await run(["workflows", "run", "w", "--input", '"go"', "--out", "out"]);
    expect(has("out/painter.png")).toBe(true);
    expect((await run([...ASK, "--out", "out"])).stderr).toContain("no files to copy");
  });

  test("a copy that fails exits 1, and the files stay in the state folder", async () => {
    const block = `async () => (await import("node:fs")).writeFileSync("out", "") ?? "go"`;
    const yaml = "workflows: [{ name: w, steps: [{ agent: work }, { agent: acme/painter }] }]";
    const { run } = await project({ files: { ...handler(block), "replicate-agent.yaml": yaml } });
    expect(await run(["workflows", "run", "w", "--out", "out"])).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/File: .*\.replicate-agent.*runs resume/s),
      stderr: expect.stringContaining("Cannot copy"),
    });
  });
});

test("--resume-from buys only the steps from there on", async () => {
  const { run, has, standIn } = await project({ models: [textModel("acme/painter", { reply: failsOnce })] });
  const args = [...RUN, "--checkpoint-dir", "saved"];
  expect((await run(args)).code).toBe(1);
  expect(has("saved/poster_step_1.json")).toBe(true);
  expect(await run([...args, "--resume-from", "2"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("critic  from a checkpoint"),
  });
  expect(standIn.predictions).toHaveLength(4);
});

test("--concurrency limits the calls in flight", async () => {
  const { run, standIn } = await project({
    durationMs: 100,
    files: { "replicate-agent.yaml": fanOut("writer", "critic") },
  });
  await run(["workflows", "run", "fan", "--input", '"go"', "--concurrency", "1"]);
  const [first, second] = standIn.predictions;
  expect(second.createdAt).toBeGreaterThanOrEqual(first.completedAt);
});

test("an error outside any step pauses the run", async () => {
  const { run } = await project({
    files: handler(`() => { Promise.reject(new Error("stray")); return new Promise(() => {}); }`),
  });
  expect(await run(["agents", "run", "work"])).toMatchObject({
    code: 3,
    stdout: expect.stringContaining("runs resume"),
    stderr: expect.stringContaining("stray"),
  });
});
