import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CONTROLS, HOSTILE, NO_TOKEN, project, RUN } from "./support.js";

const INPUT = ["workflows", "run", "poster", "--input"];

test("--version and --help exit 0, and no command exits 2 with help", async () => {
  const { run } = await project();
  const { version } = JSON.parse(
    readFileSync(new URL("../../apps/cli/package.json", import.meta.url), "utf8"),
  );
  expect(await run(["--version"])).toMatchObject({ code: 0, stdout: `${version}\n` });
  expect(await run(["runs", "--help"])).toMatchObject({ code: 0, stdout: expect.stringContaining("resume") });
  expect(await run([])).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining("Usage:") });
});

test("help does not load the engine", async () => {
  const spy = `process.on("exit", () => process.reallyExit(Symbol.for("replicate-agent.agents") in globalThis ? 9 : 0));`;
  const { run } = await project({ files: { "spy.cjs": spy } });
  const options = { env: { NODE_OPTIONS: "--require ./spy.cjs" } };
  expect((await run(["--help"], options)).code).toBe(0);
  expect((await run(["workflows", "list"], options)).code).toBe(9);
});

describe("wrong usage", () => {
  test.each([
    [["workflow"], "Did you mean workflows?"],
    [["workflows", "run"], "missing required argument 'name'"],
    [["workflows", "list", "--budget", "1"], "unknown option '--budget'"],
    [["workflows", "run", "postr"], 'Did you mean "poster"?'],
    [["agents", "run", "writter"], 'Did you mean "writer"?'],
    [["agents", "run", "acme/nobody"], 'no model "acme/nobody"'],
    [["agents", "run", "writer", "--input", '{"promt": "x"}'], 'Did you mean "prompt"?'],
    [["workflows", "run", "poster"], "topic"],
    [[...RUN, "--budget", "$5"], "--budget"],
    [[...RUN, "--budget", ""], "--budget"],
    [[...RUN, "--timeout", "0"], "--timeout"],
    [[...RUN, "--timeout", "9999999999"], "timeout must be"],
    [[...RUN, "--concurrency", "1.5"], "--concurrency"],
    [[...RUN, "--resume-from=-1"], "--resume-from"],
    [[...RUN, "--resume-from", "1"], "needs --checkpoint-dir"],
    [[...RUN, "--resume-from", "1", "--checkpoint-dir", "saved"], "poster_step_0.json is missing"],
    [[...RUN, "--out", "replicate-agent.yaml/out"], "--out: cannot write"],
    [[...RUN, "--state-dir", ""], "--state-dir"],
    [[...RUN, "--workflows-file", "gone.yaml"], "gone.yaml: there is no such file"],
    [["runs", "prune", "--older-than", "week"], "--older-than"],
    [["runs", "show", "abc"], 'no run "abc"'],
    [["runs", "resume", "abc"], 'no run "abc"'],
    [["runs", "cancel", "abc"], 'no run "abc"'],
  ])("%j is refused", async (args, message) => {
    expect(await (await project()).refusal(args)).toContain(message);
  });

  test("a refusal makes no --out folder", async () => {
    const { refusal, has } = await project();
    await refusal(["workflows", "run", "poster", "--out", "out"]);
    expect(has("out")).toBe(false);
  });

  test("control characters in arguments are not echoed", async () => {
    const { refusal } = await project();
    expect(await refusal([HOSTILE])).not.toMatch(CONTROLS);
    expect(await refusal(["workflows", "run", HOSTILE])).toContain('"safe text"');
  });
});

describe("--input", () => {
  test("reads a UTF-16 file and standard input", async () => {
    const files = { "in.json": Buffer.from('\ufeff{\r\n"topic": "été"}', "utf16le") };
    const { run, standIn } = await project({ files });
    await run([...INPUT, "@in.json"]);
    await run([...INPUT, "-"], { stdin: '\ufeff{"topic": "春"}' });
    const prompts = standIn.predictions
      .filter(({ model }) => model === "acme/writer")
      .map(({ input }) => input.prompt);
    expect(prompts).toEqual(["été", "春"]);
  });

  test.each([
    ["@broken.json", "broken.json:3: not valid JSON: comma expected at column 3"],
    ["@deep.json", "deep.json:1: not valid JSON: nested too deeply"],
    ["@gone.json", "gone.json: there is no such file"],
    ["-", "standard input: it is empty"],
    ['{"topic": }', "--input:1: not valid JSON: value expected"],
    ["a red fox", `--input '"a red fox"'`],
    ["{topic: spring}", "Quote it for the shell"],
    ["broken.json", "--input @broken.json"],
  ])("%s is refused", async (value, message) => {
    const files = { "broken.json": '{\n  "a": 1\n  "b": 2\n}', "deep.json": "[".repeat(200_000) };
    expect(await (await project({ files })).refusal([...INPUT, value])).toContain(message);
  });
});

describe("the token", () => {
  test("is required", async () => {
    expect(await (await project()).refusal(RUN, NO_TOKEN)).toContain("REPLICATE_API_TOKEN is not set");
  });

  test("is not shown when it is refused", async () => {
    const message = await (await project()).refusal(RUN, {
      env: { REPLICATE_API_TOKEN: "r8_not_the_right_one" },
    });
    expect(message).toContain("refused the token");
    expect(message).not.toContain("r8_not");
  });
});

test("an outage at the check exits 1", async () => {
  const { run, standIn, has } = await project();
  standIn.inject({ route: "model", status: 503, times: Infinity });
  expect(await run(RUN)).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("Could not look up"),
  });
  expect(has(".replicate-agent")).toBe(false);
});

test("a damaged store is refused and left alone", async () => {
  const junk = "not a database ".repeat(100);
  const { refusal, read } = await project({ files: { "state/runs.db": junk } });
  for (const args of [RUN, ["runs", "list"]])
    expect(await refusal([...args, "--state-dir", "state"])).toContain("is damaged");
  expect(read("state/runs.db").toString()).toBe(junk);
});
