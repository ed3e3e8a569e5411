import { describe, expect, it } from "vitest";
import { rowsProject } from "./rows-support.js";
import { csv } from "./support.js";

const RATIOS = csv("prompt,aspect_ratio", "fox,16:9", "mug,");
const FOX = { prompt: "fox", aspect_ratio: "16:9" };
const GBK = Buffer.from("baecc9abb5c4bafcc0ea", "hex");
const inGbk = (...more: string[]) =>
  Buffer.concat([Buffer.from("sku,prompt\na,"), GBK, Buffer.from(csv("", ...more))]);

describe("a blank cell", () => {
  it.each(["bound", "templated", "nested"])("is left out of a %s step's inputs", async (workflow) => {
    const { buys } = await rowsProject("rows.csv", RATIOS);
    expect((await buys(workflow)).sent).toEqual([FOX, { prompt: "mug" }]);
    expect((await buys(workflow)).sent).toEqual([]);
  });

  it("gives way to the agent's default", async () => {
    const { buys } = await rowsProject("rows.csv", RATIOS);
    expect((await buys("mapped")).sent).toEqual([FOX, { prompt: "mug", aspect_ratio: "4:3" }]);
  });

  it("is not sent as empty text", async () => {
    const { buys } = await rowsProject("rows.csv", csv("prompt,system_prompt", "fox,"));
    expect((await buys("write")).sent).toEqual([{ prompt: "fox" }]);
  });

  it("is nothing inside text, also where the workflow's schema drops it", async () => {
    const { buys } = await rowsProject("rows.csv", csv("prompt,seed,style", "fox,7,oil", "mug,,"));
    expect((await buys("declared")).sent).toEqual([{ prompt: "oil fox7", seed: 7 }, { prompt: "ink mug" }]);
  });

  it("may be a null or a missing key in JSON", async () => {
    const rows = [FOX, { prompt: "mug" }, { prompt: "cup", aspect_ratio: null }];
    const { buys } = await rowsProject("rows.json", JSON.stringify(rows));
    expect((await buys("templated")).sent).toEqual([FOX, { prompt: "mug" }, { prompt: "cup" }]);
  });

  it.each([
    ["rows.csv", csv("prompt,aspect_ratio", "mug,")],
    ["rows.json", JSON.stringify([{ prompt: "mug" }, FOX])],
  ])("in %s is left out when its row is resumed by itself", async (name, rows) => {
    const { run, command, results, standIn } = await rowsProject(name, rows);
    await run(command("approved", []));
    const { code, stderr } = await run(["runs", "approve", results()[0].run]);
    expect(code, stderr).toBe(0);
    expect(standIn.predictions.map(({ input }) => input)).toEqual([{ prompt: "mug" }]);
  });

  it("refuses the batch where the model needs it", async () => {
    const { refuses } = await rowsProject("rows.csv", csv("prompt,aspect_ratio", ",16:9"));
    expect(await refuses("templated")).toMatch(/line 2: .*needs the input "prompt"/);
  });
});

describe("the header", () => {
  it.each([csv("a red fox", "a blue mug"), csv("fox,16:9", "mug,4:3")])("is missed in %j", async (rows) => {
    const { refuses } = await rowsProject("rows.csv", rows);
    expect(await refuses()).toMatch(/rows.csv:1: .*seems to have no header.*such as: prompt/);
  });

  it.each([
    ["declared", "stlye", "style"],
    ["bound", "aspectRatio", "aspect_ratio"],
    ["bound", "sead", "seed"],
  ])("of %s may not misspell an input as %s", async (workflow, column, meant) => {
    const { refuses } = await rowsProject("rows.csv", csv(`prompt,${column}`, "fox,1"));
    expect(await refuses(workflow)).toContain(`"${column}" meets no input. Did you mean "${meant}"?`);
  });

  it("may not misspell an input in only one row of JSON, unless that row has the input too", async () => {
    const first = { prompt: "fox", style: "oil" };
    const slipped = await rowsProject("rows.json", JSON.stringify([first, { prompt: "mug", stlye: "oil" }]));
    expect(await slipped.refuses("declared")).toContain('"stlye" meets no input. Did you mean "style"?');
    const rows = [{ ...first, stlye: "other", seed: 7 }, { prompt: "mug" }];
    const { buys } = await rowsProject("rows.json", JSON.stringify(rows));
    expect((await buys("declared")).sent).toEqual([{ prompt: "oil fox7", seed: 7 }, { prompt: "ink mug" }]);
  });

  it("may have other columns, and repeat those that nothing reads", async () => {
    const { buys, results } = await rowsProject(
      "rows.csv",
      csv("Notes,prompt,Notes,size,image2", "x,fox,y,L,z"),
    );
    expect((await buys()).sent).toEqual([{ prompt: "fox" }]);
    expect(results()).toMatchObject([{ Notes: "x", Notes_2: "y" }]);
  });

  it("may not repeat a column that is read", async () => {
    const { refuses } = await rowsProject("rows.csv", csv("prompt,Prompt", "fox,mug"));
    expect(await refuses()).toContain('rows.csv:1: two columns are named "Prompt"');
  });
});

describe("text that is not Unicode", () => {
  it("is refused until its encoding is named, which the batch remembers", async () => {
    const { buys, refuses, write } = await rowsProject("rows.csv", inGbk());
    expect(await refuses()).toMatch(/rows.csv:2: this line is not readable as UTF-8: ".*\uFFFD.*--encoding/);
    expect(await refuses("bound", "--encoding", "gkb")).toContain('"gkb" is not a known encoding');
    expect((await buys("bound", "--encoding", "GB2312")).sent).toEqual([{ prompt: "红色的狐狸" }]);
    write("rows.csv", inGbk("b,mug"));
    expect((await buys()).sent).toEqual([{ prompt: "mug" }]);
    write("rows.csv", csv("sku,prompt", "a,红色的狐狸"));
    expect((await buys("bound", "--encoding", "gbk")).sent).toEqual([]);
  });

  it.each([[[]], [["--key", "sku"]]])("is not bought again unasked in another encoding %j", async (flags) => {
    const { buys, refuses } = await rowsProject("rows.csv", inGbk("b,mug"));
    await buys("bound", ...flags, "--encoding", "latin1");
    const corrected = [...flags, "--encoding", "gbk"];
    expect(await refuses("bound", ...corrected)).toContain(
      'line 2: prompt was "ºìÉ«µÄºüÀê", and is now "红色的狐狸"',
    );
    expect((await buys("bound", ...corrected, "--buy-again")).sent).toEqual([{ prompt: "红色的狐狸" }]);
    expect((await buys("bound", ...flags)).sent).toEqual([]);
  });
});

describe("a JSON array of rows", () => {
  it("is read, with plain line ends", async () => {
    const { buys } = await rowsProject("rows.json", JSON.stringify([FOX, { prompt: "a\r\nb\rc" }], null, 2));
    expect((await buys()).sent).toEqual([FOX, { prompt: "a\nb\nc" }]);
  });

  it.each([
    ['[\n{"prompt": "a"},\n\n{"prompt": "b", "seed": "x"}]', "line 4: "],
    ['[\n{"prompt": "a"},\n{"prompt" "b"}]', "rows.json:3: this line is not valid JSON"],
    ['[\n"fox"]', "rows.json:2: a row must be an object"],
  ])("is refused at the line of its fault (%#)", async (rows, message) => {
    expect(await (await rowsProject("rows.json", rows)).refuses()).toContain(message);
  });
});

describe("blank lines", () => {
  it.each(["\n", ",,\n"])("are skipped by the million (%j), but kept in a quoted cell", async (blank) => {
    const rows = `prompt,seed\n"a\n${blank}b",1\n${blank.repeat(1_000_000)}mug,`;
    const { buys, refuses, write } = await rowsProject("rows.csv", rows);
    expect((await buys()).sent).toEqual([{ prompt: `a\n${blank}b`, seed: 1 }, { prompt: "mug" }]);
    write("rows.csv", `${rows}x`);
    expect(await refuses()).toContain("line 1000005: ");
  });
});
