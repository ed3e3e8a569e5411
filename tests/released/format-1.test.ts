import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { showRun } from "@replicate-agent/engine";
import { openSqliteStore } from "@replicate-agent/store-sqlite";
import { startStandIn } from "@replicate-agent/testing";
import { describe, expect, it, onTestFinished } from "vitest";
import { row, workbookOf } from "../batch/rows-support.js";
import { cli } from "../support/cli.js";
import { tempDir } from "../support/temp.js";
import {
  asShownToday,
  commonCases,
  essentials,
  framing,
  input,
  type Opened,
  secondPass,
  succeed,
} from "./cases.js";
import {
  byContent,
  copyFixture,
  filesUnder,
  manifestOf,
  pictureHash,
  relocate,
  restoreAccount,
} from "./support.js";

const { runs, shown } = manifestOf("embedded");

async function open(): Promise<Opened> {
  const standIn = await startStandIn();
  onTestFinished(() => standIn.close());
  const dir = tempDir();
  copyFixture("embedded", { project: dir });
  relocate("embedded", { project: dir }, standIn);
  const bought = await restoreAccount("embedded", standIn);
  return { dir, bought, cli: (...args) => cli([...args, "--json"], { cwd: dir, env: standIn.env }) };
}

describe("a state folder of format 1", () => {
  commonCases("embedded", open);

  it("opens in the library after a move, with nothing in it relocated", async () => {
    const dir = tempDir();
    copyFixture("embedded", { project: dir });
    const store = openSqliteStore(join(dir, ".replicate-agent"));
    onTestFinished(() => store.close());
    for (const id of [runs.finished, runs.pick, runs.handler]) {
      const run = byContent(essentials(await showRun(store, id)), readFileSync);
      expect(run).toEqual(asShownToday(shown[id]));
    }
  });

  it.each([
    ["with a prediction in flight", runs.inFlight, "old(slow old(jazz))"],
    ["between a create and its reply", runs.lostCreate, "old(slow unanswered old(folk))"],
  ])("collects the picture of a run that was killed %s", async (_, id, answer) => {
    const opened = await open();
    const result = await succeed(opened, "runs", "resume", id);
    expect(opened.bought()).toEqual([framing(answer)]);
    expect(result).toMatchObject({ output: { value: pictureHash("new(frame)") }, cost: { usd: 0.13 } });
  });

  it("gives a killed handler its recorded answers, and the one that was in flight", async () => {
    const opened = await open();
    const result = await succeed(opened, "runs", "resume", runs.handler);
    const verdict = "new(judge old(slow old(tea)))";
    expect(opened.bought()).toEqual([
      { model: "writer", prompt: "judge old(slow old(tea))" },
      { model: "writer", prompt: verdict },
    ]);
    const ticket = shown[runs.handler].steps[0].value;
    expect(result.steps[0].value).toEqual({
      views: ["old(tea)", "old(tea)", `old(ticket ${ticket})`],
      verdict,
    });
    expect(result.cost).toMatchObject({ usd: 0.06 });
  });

  it("carries a loop on from the round that failed", async () => {
    const opened = await open();
    const result = await succeed(opened, "runs", "resume", runs.loop);
    const third = "broken old(warm old(cut old(tea)))";
    expect(opened.bought()).toEqual([
      { model: "writer", prompt: third },
      { model: "writer", prompt: `end new(${third})` },
    ]);
    expect(result.output.value).toBe(`new(end new(${third}))`);
  });

  it.each([
    ["the same", "the-first-key-0123456789"],
    ["a new", "the-second-key-0123456789"],
  ])("asks for a secret input again, and with %s key buys only the failed step", async (_, api_key) => {
    const opened = await open();
    const refused = await opened.cli("runs", "resume", runs.secret);
    expect([refused.code, refused.stdout + refused.stderr]).toEqual([2, expect.stringContaining("api_key")]);
    const result = await succeed(opened, "runs", "resume", runs.secret, ...input({ api_key }));
    expect(opened.bought()).toEqual([{ model: "analyst", prompt: "broken old(tea)", api_key }]);
    expect(result.output.value).toBe("new(broken old(tea))");
    const state = join(opened.dir, ".replicate-agent");
    expect(filesUnder(state).filter((name) => readFileSync(join(state, name)).includes(api_key))).toEqual([]);
  });

  it("collects a call in flight that was sent an input named token", async () => {
    const opened = await open();
    const result = await succeed(opened, "runs", "resume", runs.tokenInFlight, ...input({ token: "ETH" }));
    expect(opened.bought()).toEqual([]);
    expect(result.output.value.replace("[secret]", "ETH")).toBe("old(slow old(ETH at old(price)))");
  });
});

describe("a batch of format 1", () => {
  it.each([
    [
      "windows-1252",
      ["--input", "rows/windows-1252.csv"],
      [{ Topic: "café €" }, { Topic: "crème" }],
      "crème",
    ],
    ["workbook", ["--input", "rows/workbook.xlsx", "--key", "sku"], [{ sku: "x1" }, { sku: "2" }], "figs"],
  ])("in out/%s buys only what its failed row lacks", async (out, flags, [kept, mended], topic) => {
    const opened = await open();
    expect(await secondPass("embedded", opened, out, "poster", ...flags)).toMatchObject([
      { ...kept, output: pictureHash("old(frame)"), cost: { usd: 0.13 } },
      { ...mended, output: pictureHash("new(frame)"), cost: { usd: 0.13 } },
    ]);
    const prompt = `broken old(${topic})`;
    expect(opened.bought()).toEqual([{ model: "painter", prompt }, framing(`new(${prompt})`)]);
  });

  it("forecasts only what its failed row lacks, though its steps have other digests today", async () => {
    const { cli } = await open();
    const pass = () =>
      cli(
        "workflows",
        "batch",
        "poster",
        "--input",
        "rows/workbook.xlsx",
        "--key",
        "sku",
        "--out",
        "out/workbook",
      );
    const forecast = async () =>
      (await pass()).events().find(({ type }) => type === "batch.started").forecast;
    expect(await forecast()).toMatchObject({ rows: 1, usd: 0.12 });
    expect(await forecast()).toMatchObject({ rows: 0, usd: 0 });
  });

  it("stops before it buys a finished row whose cell now reads differently", async () => {
    const opened = await open();
    const styled = '<c t="inlineStr" s="1"><is><t>ink</t></is></c>';
    const rows = [row("sku", "topic", "style"), row("x1", "jam", styled)];
    writeFileSync(join(opened.dir, "rows/workbook.xlsx"), workbookOf(rows, { formats: ['"red "@'] }));
    const pass = [
      "workflows",
      "batch",
      "poster",
      "--input",
      "rows/workbook.xlsx",
      "--key",
      "sku",
      "--out",
      "out/workbook",
    ];
    expect((await opened.cli(...pass)).stderr).toContain('line 2: style was "ink", and is now "red ink"');
    expect(opened.bought()).toEqual([]);
    await succeed(opened, ...pass, "--buy-again");
    const prompt = "red ink old(jam)";
    expect(opened.bought()).toEqual([{ model: "painter", prompt }, framing(`new(${prompt})`)]);
  });

  it("that began with UTF-8 does not take other text for Windows-1252", async () => {
    const opened = await open();
    writeFileSync(
      join(opened.dir, "rows/plain.csv"),
      Buffer.from("sku,topic,style\n001,\xba\xfc,ink\n", "latin1"),
    );
    const flags = ["--input", "rows/plain.csv", "--key", "sku", "--out", "out/plain"];
    expect((await opened.cli("workflows", "batch", "poster", ...flags)).stderr).toMatch(
      /plain.csv:2: .*--encoding/,
    );
    expect(opened.bought()).toEqual([]);
  });

  it.each([
    ["coins-by-key", ["--key", "sku"]],
    ["coins-by-content", []],
  ])("in out/%s keeps the rows of a column named token", async (out, flags) => {
    const opened = await open();
    const rows = await secondPass("embedded", opened, out, "coin", "--input", "rows/coins.csv", ...flags);
    expect(opened.bought()).toEqual([
      { model: "analyst", prompt: "broken old(ETH at old(price))", token: "ETH" },
    ]);
    expect(rows.map(({ output }, at) => output.replace("[secret]", ["ETH", "BTC", "ETH"][at]))).toEqual([
      "old(calm old(ETH at old(price)))",
      "old(calm old(BTC at old(price)))",
      "new(broken old(ETH at old(price)))",
    ]);
  });
});

describe("checkpoints of format 1", () => {
  const resumeFrom = (opened: Opened, step: number, points: string, workflow: string, given: object) => {
    const flags = ["--checkpoint-dir", `points/${points}`, "--resume-from", String(step)];
    return succeed(opened, "workflows", "run", workflow, ...input(given), ...flags);
  };

  it("restore a text and a picture, which goes to the step that runs anew", async () => {
    const opened = await open();
    const result = await resumeFrom(opened, 2, "finished", "poster", { topic: "tea", style: "ink" });
    expect(opened.bought()).toEqual([framing("old(ink old(tea))")]);
    expect(result.steps.map(({ value }) => value)).toEqual([
      "old(tea)",
      pictureHash("old(ink old(tea))"),
      pictureHash("new(frame)"),
    ]);
  });

  it("reattach to the prediction that a killed run had in flight", async () => {
    const opened = await open();
    await resumeFrom(opened, 1, "killed", "poster", { topic: "jazz", style: "slow" });
    expect(opened.bought()).toEqual([framing("old(slow old(jazz))")]);
  });

  it("restore a value in which the release hid an input named token", async () => {
    const opened = await open();
    await resumeFrom(opened, 2, "token", "coin", { token: "ETH", style: "broken" });
    expect(opened.bought()).toEqual([
      { model: "analyst", prompt: "broken old(ETH at old(price))", token: "ETH" },
    ]);
  });
});
