import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";
import { textModel } from "@replicate-agent/testing";
import { describe, expect, onTestFinished, test } from "vitest";
import { BIN } from "../support/cli.js";
import { gate, modelWith } from "../support/world.js";
import { animator, FILMS } from "./film.js";
import { failsOnce, fanOut, forever, HOSTILE, project, RUN, resumeId } from "./support.js";

const hasScript = String(spawnSync("script", ["--version"]).stdout).includes("util-linux");
const ESC = "\x1b";
const WAIT = { timeout: 30_000 };
const FAN = ["workflows", "run", "fan", "--input", '"go"'];

/** Runs the CLI on a pseudo-terminal of this size. */
function onTerminal({ dir, standIn }, args: string[], { columns = 60, rows = 24, env = {} } = {}) {
  const words = [process.execPath, BIN, ...args].map((word) => `'${word}'`).join(" ");
  const child = spawn("script", ["-qec", `stty cols ${columns} rows ${rows}; exec ${words}`, "/dev/null"], {
    cwd: dir,
    env: { PATH: process.env.PATH, TERM: "xterm", ...standIn.env, ...env },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  let raw = "";
  child.stdout.setEncoding("utf8").on("data", (text) => {
    raw += text;
  });
  return {
    raw: () => raw,
    screen: () => screenOf(raw),
    type: (keys: string) => child.stdin.write(keys),
    code: once(child, "close").then(([code]) => code),
  };
}

/** The lines left on a terminal, which has to obey only erasing a line and moving up or down. */
function screenOf(raw: string) {
  const lines = [""];
  let row = 0;
  for (const part of raw.replaceAll("\r", "").split(new RegExp(`(\n|${ESC}\\[[?\\d;]*[A-Za-z])`))) {
    if (part === "\n") row += 1;
    else if (!part.startsWith(ESC)) lines[row] = (lines[row] ?? "") + part;
    else if (part.endsWith("2K")) lines[row] = "";
    else if (/[AB]$/.test(part)) row += Number(part.slice(2, -1)) * (part.endsWith("A") ? -1 : 1);
  }
  return lines.join("\n");
}

describe.skipIf(!hasScript)("on a terminal (needs script, from util-linux)", () => {
  test("finished text is printed without boxes, and the overview leaves nothing behind", async () => {
    const context = await project({ models: [textModel("acme/writer", { reply: () => "春天\n\tend" })] });
    const terminal = onTerminal(context, RUN, { columns: 41 });
    expect(await terminal.code).toBe(0);
    const screen = terminal.screen();
    expect(screen).toMatch(/^Running Workflow\nWorkflow: poster {2}\(3 steps\)/);
    expect(screen).toMatch(/\n✓ writer {2}\d+\w+\n春天\n\tend\n\n✓ critic/);
    expect(screen).toMatch(/\nFile: \/.*\.png\nCost: \$0\.07 \(estimated\)\nRun: {2}\w+ succeeded/);
    expect(screen).not.toMatch(/STEP|spent|[╭│╰]/);
    expect(terminal.raw()).toContain(`${ESC}[32m`);
  });

  test("the overview counts each step's items and the cost, below finished text and errors", async () => {
    const held = gate();
    const reply = ({ prompt }) => {
      if (prompt === "1") throw new Error("out of ink");
      return prompt === "0" ? "the first" : held.opened.then(() => "later");
    };
    const yaml = `workflows: [{ name: poster, steps: [
      { id: scenes, foreach: '["0", "1", "2", "3", "4", "5"]', error_policy: collect_errors, steps: [
        { id: draft, agent: acme/writer, estimated_cost: 0.01 }, { id: size, value: len(output) }] },
      { id: last, value: "1" }] }]`;
    const context = await project({
      models: [textModel("acme/writer", { reply })],
      files: { "replicate-agent.yaml": yaml },
    });
    const terminal = onTerminal(context, [...RUN, "--concurrency", "2"]);
    await expect
      .poll(terminal.screen, WAIT)
      .toContain(
        [
          "STEP          WAITING  RUNNING  DONE  FAILED",
          "scenes/draft        2        2     1       1",
          "scenes/size         5        0     1       0",
          "last                1        0     0       0",
        ].join("\n"),
      );
    // A taller overview, with streamed text in it, may have left erased lines below.
    await expect.poll(terminal.screen, WAIT).toMatch(/\n. \d+s · \$0\.03 spent or reserved\n+$/);
    for (const text of ["the first", "out of ink"])
      expect(terminal.screen().split("STEP")[0]).toContain(text);
    held.open();
    expect(await terminal.code).toBe(0);
    expect(terminal.screen()).not.toContain("reserved");
  });

  test("a narrow window holds the overview of 10,000 items, and Ctrl-C prints no line for each", async () => {
    const yaml = `workflows: [{ name: poster, steps: [
      { id: scenes, foreach: items, steps: [{ id: picture, agent: acme/writer }] }] }]`;
    const items = JSON.stringify({ items: Array.from({ length: 10_000 }, (_, n) => `${n}`) });
    const context = await project({
      models: [textModel("acme/writer", { reply: forever })],
      files: { "replicate-agent.yaml": yaml, "items.json": items },
    });
    const terminal = onTerminal(context, ["workflows", "run", "poster", "--input", "@items.json"], {
      columns: 30,
      rows: 4,
    });
    await expect
      .poll(terminal.screen, WAIT)
      .toContain("STEP       WAIT RUN DONE FAIL\npicture    9968  32    0    0\n");
    terminal.type("\x03");
    expect(await terminal.code).toBe(130);
    expect(terminal.screen().split("\n").length).toBeLessThan(25);
  });

  test("approvals are asked one at a time, and one that is put off pauses the run", async () => {
    const yaml = `workflows: [{ name: poster, steps: [
      { approval: Which?, choose: '["x", "y"]' },
      { foreach: "[output, 'z']", steps: [{ approval: "Paint \${{ item }}?" }, { agent: acme/painter }] }] }]`;
    const context = await project({ files: { "replicate-agent.yaml": yaml } });
    const terminal = onTerminal(context, RUN);
    const answers = { "2. y": "7\n2\n", "Paint y?": "y\n", "Paint z?": "\n" };
    for (const [question, keys] of Object.entries(answers)) {
      await expect.poll(terminal.screen, WAIT).toContain(question);
      terminal.type(keys);
    }
    expect([await terminal.code, context.standIn.predictions.map(({ input }) => input)]).toEqual([
      3,
      [{ prompt: "y" }],
    ]);
    expect(terminal.screen()).toMatch(/Waiting at foreach\[1\]\/approval_2: Paint z\?\n.* runs approve/);
  });

  test("a question shows the picture and its prompt, and a rejection takes a note", async () => {
    const context = await project({ models: [animator().model], files: { "replicate-agent.yaml": FILMS } });
    const terminal = onTerminal(context, ["workflows", "run", "approved", "--input", '{"topic": "a fox"}']);
    for (const [shown, keys] of [
      [/take 1: acme\/painter · \$0\.04.*\n +File: .*\.png\n +Prompt: a fox\n.*redo picture.*: \n*$/, "n\n"],
      [/A note for the new take.*: \n*$/, "At Night\n"],
      [/take 2: .*later: \n*$/s, "n\n\n"],
      [/take 3: .*later: \n*$/s, "y\n"],
    ] as const) {
      await expect.poll(terminal.screen, WAIT).toMatch(shown);
      terminal.type(keys);
    }
    expect(await terminal.code).toBe(0);
    const prompts = context.standIn.predictions.map(({ input }) => input.prompt);
    expect(prompts).toEqual(["a fox", "a fox\nAt Night", "a fox", "move"]);
  });

  test("parallel steps stream apart, and leave nothing behind", async () => {
    const models = ["a", "b"].map((id) =>
      textModel(`acme/${id}`, { reply: () => `${id.repeat(3)} `.repeat(60) }),
    );
    const files = { "replicate-agent.yaml": fanOut("a", "b") };
    const terminal = onTerminal(await project({ models, files, durationMs: 2000 }), FAN);
    expect(await terminal.code).toBe(0);
    const shown = stripVTControlCharacters(terminal.raw());
    for (const word of ["aaa", "bbb"]) expect(shown.slice(0, shown.indexOf("✓"))).toContain(word);
    expect(shown).not.toMatch(/aaa.*bbb|bbb.*aaa/);
    expect(terminal.screen().match(/aaa|bbb/g)).toHaveLength(120);
  });

  test("more steps than rows are counted", async () => {
    const held = gate();
    const ids = [..."abcdefghij"];
    const models = ids.map((id) => textModel(`acme/${id}`, { reply: () => held.opened.then(() => "done") }));
    const terminal = onTerminal(
      await project({ models, files: { "replicate-agent.yaml": fanOut(...ids) } }),
      FAN,
      { rows: 6 },
    );
    await expect
      .poll(terminal.screen, WAIT)
      .toMatch(/\n\nSTEP.*\n(\w +0 +1 +0 +0\n){2}… and 8 more steps\n.*\n$/);
    held.open();
    expect(await terminal.code).toBe(0);
    expect(terminal.screen()).not.toContain("more");
  });

  test("NO_COLOR is honoured, and a model's escape sequences are dropped even when split", async () => {
    const output = { type: "array", items: { type: "string" }, "x-cog-array-type": "iterator" };
    const models = [modelWith("acme/sly", {}, () => [...HOSTILE], { output, durationMs: 1000 })];
    const terminal = onTerminal(await project({ models }), ["agents", "run", "acme/sly"], {
      env: { NO_COLOR: "1" },
    });
    expect(await terminal.code).toBe(0);
    expect(terminal.screen()).toMatch(/^safe text$/m);
    expect(terminal.raw()).not.toMatch(new RegExp(`${ESC}(\\[[\\d;]*m|\\])|[\x07\x9b\u202e]`));
  });

  test("a very long line is shortened", async () => {
    const source = `import { agent } from "@replicate-agent/core";
      agent({ name: "long", handler: () => "café ".repeat(50_000) + "春".repeat(100_000) });`;
    const context = await project({ files: { "replicate-agent.config.ts": source } });
    const terminal = onTerminal(context, ["agents", "run", "long"]);
    expect(await terminal.code).toBe(0);
    expect(terminal.screen().match(/café|春/g)).toHaveLength(4000);
    expect(terminal.screen()).toContain("This is shortened.");
  });

  test("Ctrl-C cancels", async () => {
    const context = await project({ models: [textModel("acme/writer", { reply: forever })] });
    const terminal = onTerminal(context, RUN);
    await context.standIn.waitFor(() => context.standIn.predictions.length === 1);
    terminal.type("\x03");
    expect(await terminal.code).toBe(130);
    expect(terminal.screen()).toMatch(/writer {2}canceled.*runs resume/s);
  });

  test("a resume asks for a secret without echo", async () => {
    const models = [modelWith("acme/locked", { key: { type: "string", format: "password" } }, failsOnce)];
    const context = await project({ models });
    const { stdout } = await context.run(["agents", "run", "acme/locked", "--input", '{"key": "hunter22"}']);
    const answer = async (keys: string) => {
      const terminal = onTerminal(context, ["runs", "resume", resumeId(stdout)]);
      await expect.poll(terminal.raw, WAIT).toContain('Secret input "key"');
      terminal.type(keys);
      const code = await terminal.code;
      expect(terminal.raw()).not.toContain("hunter");
      return code;
    };
    expect(await answer("hunter\x03")).toBe(130);
    expect(await answer("hunter22\r")).toBe(0);
    expect(context.standIn.predictions[1].input).toEqual({ key: "hunter22" });
  });
});

test.skipIf(!hasScript)(
  "a batch shows its forecast, its steps and a progress bar, which give way to the totals",
  async () => {
    const { opened, open } = gate();
    const reply = async (_, { index }) => (index > 0 ? opened.then(() => "late") : "soon");
    const made = await project({
      models: [textModel("acme/writer", { reply })],
      files: { "rows.csv": "topic\na\nb\n" },
    });
    const terminal = onTerminal(
      made,
      ["workflows", "batch", "poster", "--input", "rows.csv", "--out", "out"],
      { columns: 80 },
    );
    await expect
      .poll(terminal.screen, WAIT)
      .toMatch(
        /Forecast: \$0\.14\nSTEP.*\nwriter +0 +1 +1 +0\ncritic +1 +0 +1 +0\npainter +1 +0 +1 +0\n█+░+ 1 done, 0 failed, 1 to go · \$0\.08 spent or reserved · \d+s left\n$/,
      );
    open();
    expect(await terminal.code).toBe(0);
    expect(terminal.screen()).toContain("Forecast: $0.14\n\n2 done, 0 failed · $0.14 in all");
  },
);
