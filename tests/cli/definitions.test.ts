import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { imageModel, textModel } from "@replicate-agent/testing";
import { describe, expect, test } from "vitest";
import { CONTROLS, HOSTILE, NO_TOKEN, PIPELINE, project } from "./support.js";

const SHOUT = `
import { agent } from "@replicate-agent/core";
import { registerWorkflow, WorkflowBuilder } from "@replicate-agent/engine";
import "@replicate-agent/dsl";
import "@replicate-agent/providers";
import "@replicate-agent/store-sqlite";
console.log("loading");
setInterval(() => {}, 1000);
agent({ name: "shout", handler: ({ text }) => text.toUpperCase() });
registerWorkflow(new WorkflowBuilder("loud").then("shout").build());
`;

describe("init", () => {
  test("writes the example, which runs offline and for real", async () => {
    const models = [
      textModel("meta/meta-llama-3-70b-instruct"),
      textModel("meta/meta-llama-3.1-405b-instruct"),
      imageModel("black-forest-labs/flux-1.1-pro"),
    ];
    const { run, read, has, dir, standIn } = await project({ models });
    rmSync(join(dir, "replicate-agent.yaml"));
    const { stdout } = await run(["init"]);
    expect(read("replicate-agent.yaml")).toEqual(
      readFileSync(new URL("../../examples/content-pipeline.yaml", import.meta.url)),
    );

    const input = '{"topic": "spring launch teaser"}';
    expect(stdout).toContain(
      `replicate-agent workflows run content_creation_pipeline --input '${input}' --offline`,
    );
    const args = ["workflows", "run", "content_creation_pipeline", "--input", input];
    expect(await run([...args, "--offline"], NO_TOKEN)).toMatchObject({ code: 0, stderr: "" });
    expect(standIn.requests).toEqual([]);
    expect(await run([...args, "--out", "out"])).toMatchObject({ code: 0, stderr: "" });
    expect(standIn.predictions).toHaveLength(3);
    expect(has("out/flux_pro.png")).toBe(true);
  });

  test("never overwrites", async () => {
    const { refusal, read } = await project();
    expect(await refusal(["init"])).toContain("already exists");
    expect(read("replicate-agent.yaml").toString()).toBe(PIPELINE);
  });

  test("is suggested where nothing is defined", async () => {
    const { refusal, dir, json } = await project();
    rmSync(join(dir, "replicate-agent.yaml"));
    expect(await refusal(["workflows", "run", "poster"])).toContain("replicate-agent init");
    expect(await refusal(["workflows", "check"])).toContain("replicate-agent init");
    expect(await json(["workflows", "list"])).toEqual([]);
  });
});

describe("doctor", () => {
  test("passes, and makes no state folder", async () => {
    const { run, has } = await project();
    const { code, stdout } = await run(["doctor"]);
    expect(code).toBe(0);
    expect(stdout.match(/^✓/gm)).toHaveLength(5);
    expect(has(".replicate-agent")).toBe(false);
  });

  test("says how to fix each failure", async () => {
    const { run } = await project({ files: { "replicate-agent.yaml": "agents: [", file: "" } });
    const { code, stdout } = await run(["doctor", "--state-dir", "file", "--json"], NO_TOKEN);
    expect(code).toBe(1);
    expect(JSON.parse(stdout).checks).toMatchObject([
      { name: "node", ok: true },
      { name: "token", ok: false, fix: expect.stringContaining("REPLICATE_API_TOKEN") },
      { name: "proxy", ok: true, message: "none" },
      { name: "definitions", ok: false, message: expect.stringContaining("replicate-agent.yaml:1") },
      { name: "state", ok: false, fix: expect.stringContaining("--state-dir") },
    ]);
  });
});

describe("agents", () => {
  const models = [textModel("acme/critic", { description: HOSTILE })];

  test("list needs no token", async () => {
    const { run, standIn } = await project();
    const { stdout } = await run(["agents", "list"], NO_TOKEN);
    expect(stdout).toMatch(/^writer +acme\/writer +text +Drafts copy$/m);
    expect(standIn.requests).toEqual([]);
  });

  test("list takes a missing description from the model, if it answers", async () => {
    const { run, json, standIn } = await project({ models });
    expect((await run(["agents", "list"])).stdout).toMatch(/^critic .* safe text$/m);
    standIn.inject({ route: "model", hang: true, times: Infinity });
    expect((await json(["agents", "list"])).map(({ description }) => description)).toEqual([
      "Drafts copy",
      "critic",
      "painter",
    ]);
  });

  test("show gives metadata and the model's inputs", async () => {
    const { run, json } = await project({ models });
    const { stdout } = await run(["agents", "show", "critic"]);
    expect(stdout).toMatch(/Estimated cost: +\$0\.02/);
    expect(stdout).toMatch(/prompt +string +required/);
    expect(stdout).not.toMatch(CONTROLS);
    expect((await json(["agents", "show", "acme/painter"])).modelInfo.inputSchema.required).toEqual([
      "prompt",
    ]);
  });

  test("secret defaults are never shown", async () => {
    const files = {
      "replicate-agent.yaml": "agents: [{ id: a, model: acme/writer, defaults: { hf_token: hunter22 } }]",
    };
    const { run, json } = await project({ files });
    expect((await json(["agents", "show", "a", "--offline"], NO_TOKEN)).defaults).toEqual({
      hf_token: "[secret]",
    });
    expect((await run(["agents", "list", "--json"])).stdout).not.toContain("hunter22");
  });
});

describe("workflows", () => {
  test("list and graph need no token", async () => {
    const { run, json, has } = await project();
    expect((await run(["workflows", "list"], NO_TOKEN)).stdout).toMatch(
      /^poster +sequence +3 +Copy and a picture$/m,
    );
    const { stdout } = await run(["workflows", "graph", "poster"], NO_TOKEN);
    expect(stdout).toMatch(/^flowchart TD\n.*n0 --> n1/s);
    expect(await json(["workflows", "graph", "poster"], NO_TOKEN)).toEqual({
      name: "poster",
      mermaid: stdout.trim(),
    });
    expect(has(".replicate-agent")).toBe(false);
  });

  test("check shows the input that is needed, and takes --input", async () => {
    const { run, standIn } = await project();
    expect(await run(["workflows", "check"])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/✓ poster\n +topic +string +required/),
    });
    expect(await run(["workflows", "check", "poster", "--input", "{}"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("topic"),
    });
    expect((await run(["workflows", "check", "--offline"], NO_TOKEN)).code).toBe(0);
    expect((await run(["workflows", "check"], NO_TOKEN)).code).toBe(2);
    expect(standIn.predictions).toEqual([]);
  });

  test("check judges every workflow, with warnings and --budget", async () => {
    const step = "{ agent: acme/writer, with: { prompt: hi } }";
    const { run, json } = await project({
      files: { "more.yaml": `workflows: [{ name: wasteful, steps: [${step}, ${step}] }]` },
    });
    const args = [
      "workflows",
      "check",
      "--workflows-file",
      "more.yaml",
      "--workflows-file",
      "replicate-agent.yaml",
    ];
    expect(await run(args)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("note: more.yaml:1: "),
    });
    expect(await json([...args, "--budget", "1"])).toMatchObject([
      { name: "wasteful", ok: false, error: { code: "unpriced" } },
      { name: "poster", ok: true },
    ]);
  });

  test("a wrong definition is refused with its file and line", async () => {
    const { refusal } = await project({
      files: { "replicate-agent.yaml": PIPELINE.replace("agent: critic", "agent: critik") },
    });
    expect(await refusal(["workflows", "run", "poster"])).toMatch(
      /replicate-agent\.yaml:11: .*Did you mean "critic"/,
    );
  });
});

describe("modules", () => {
  test.each(["flow.ts", "flow.js", "flow.mjs"])("%s loads with nothing installed beside it", async (name) => {
    const { run } = await project({ files: { [name]: SHOUT } });
    const args = [
      "workflows",
      "run",
      "loud",
      "--workflows-file",
      name,
      "--input",
      '{"text": "hi"}',
      "--json",
    ];
    const { code, stderr, events } = await run(args, NO_TOKEN);
    expect({ code, stderr }).toEqual({ code: 0, stderr: "loading\n" });
    expect(events().at(-1).output.value).toBe("HI");
  });

  test("both default files load", async () => {
    const { json } = await project({ files: { "replicate-agent.config.ts": SHOUT } });
    expect((await json(["workflows", "list"])).map(({ name }) => name)).toEqual(["poster", "loud"]);
  });

  test.each([
    ["throws.ts", 'interface A {\n  a: 1;\n}\nthrow new Error("boom");', "throws.ts:4: boom"],
    ["throws.mjs", '\nthrow new Error("boom");', "throws.mjs:2: boom"],
    ["syntax.ts", "\n\nconst = 1;", "syntax.ts:3: "],
    ["syntax.mjs", "\n\nconst = 1;", "syntax.mjs:3: "],
    ["syntax.js", "\n\nconst = 1;", "syntax.js:3: "],
    [
      "name.ts",
      'import { agent } from "@replicate-agent/core";\n\nagent({ name: "no good" });',
      "name.ts:3: ",
    ],
    ["import.ts", '\nimport "./gone.js";', "import.ts:2: Cannot find module"],
  ])("an error in %s names its line", async (name, source, message) => {
    const { refusal } = await project({ files: { [name]: source } });
    expect(await refusal(["workflows", "list", "--workflows-file", name])).toContain(message);
  });

  test("a module that throws runs once", async () => {
    const { refusal } = await project({
      files: { "once.mjs": 'console.log("ran");\nthrow new Error("boom");' },
    });
    expect((await refusal(["agents", "list", "--workflows-file", "once.mjs"])).match(/^ran$/gm)).toHaveLength(
      1,
    );
  });
});
