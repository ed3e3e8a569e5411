import { describe, expect, it } from "vitest";
import { rowsProject } from "./rows-support.js";
import { csv, jsonLines } from "./support.js";

const ERRORS = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "Err:502"];

describe("a spreadsheet error in a delimited file", () => {
  it.each([
    ["rows.csv", ","],
    ["rows.tsv", "\t"],
  ])("in %s is read as blank, with a notice", async (name, delimiter) => {
    const rows = ERRORS.map((error, at) => `p${at}${delimiter}${error}`);
    const { buys } = await rowsProject(name, csv(`prompt${delimiter}system_prompt`, ...rows));
    const { sent, said } = await buys("write");
    expect(sent).toEqual(ERRORS.map((_, at) => ({ prompt: `p${at}` })));
    expect(said).toContain('are read as blank: "system_prompt" on line 2, "system_prompt" on line 3');
    expect((await buys("write")).sent).toEqual([]);
  });

  it("refuses the batch where the model needs the cell", async () => {
    const { refuses } = await rowsProject("rows.csv", csv("prompt,aspect_ratio", "#N/A,16:9"));
    expect(await refuses("templated")).toMatch(/line 2: .*needs the input "prompt"/);
  });

  it("is refused as a key", async () => {
    const { refuses } = await rowsProject("rows.csv", csv("sku,prompt", "#REF!,fox"));
    expect(await refuses("write", "--key", "sku")).toContain('rows.csv:2: this row has no "sku"');
  });

  it("leaves out a row that holds nothing else", async () => {
    const { buys } = await rowsProject("rows.csv", csv("prompt,notes", "fox,", "#N/A,#N/A"));
    expect((await buys("write")).sent).toEqual([{ prompt: "fox" }]);
  });

  it("is blank for a step that takes the whole input", async () => {
    const { buys } = await rowsProject("rows.csv", csv("a,b", "fox,#N/A"), {
      "replicate-agent.yaml": `
agents: [{ id: writer, model: acme/writer, estimated_cost: 0.01 }]
workflows: [{ name: whole, steps: [{ agent: writer, with: { prompt: "Describe \${{ input }}" } }] }]`,
    });
    expect((await buys("whole")).sent).toEqual([{ prompt: 'Describe {"a":"fox","b":""}' }]);
  });

  it("stays text inside other text, and in a column that nothing reads", async () => {
    const prompts = ["#N/A means missing", "#sale!", "#n/a"];
    const { buys, read } = await rowsProject(
      "rows.csv",
      csv("prompt,notes", ...prompts.map((p) => `${p},#REF!`)),
    );
    const { sent, said } = await buys("write");
    expect(sent).toEqual(prompts.map((prompt) => ({ prompt })));
    expect(said).not.toContain("read as blank");
    expect(jsonLines(read("out/results.jsonl"))[0].notes).toBe("#REF!");
  });

  // JSON rows keep an error as text, so a first pass over JSON stands for a release that did the same with CSV.
  it.each([[[]], [["--key", "sku"]]])("is not paid for again unasked, with flags %j", async (flags) => {
    const row = { sku: "a", prompt: "fox", system_prompt: "#N/A" };
    const { buys, refuses, write, results } = await rowsProject("rows.csv", JSON.stringify(row));
    expect((await buys("write", ...flags)).sent).toEqual([{ prompt: "fox", system_prompt: "#N/A" }]);
    const [{ run }] = results();
    write("rows.csv", csv("sku,prompt,system_prompt", "a,fox,#N/A"));
    expect(await refuses("write", ...flags)).toContain('system_prompt was "#N/A", and is now ""');
    expect((await buys("write", ...flags, "--buy-again")).sent).toEqual([{ prompt: "fox" }]);
    expect((await buys("write", ...flags)).sent).toEqual([]);
    expect(results()[0].run).toBe(run);
  });

  it("stays the key of a row that the batch already has", async () => {
    const { buys, write } = await rowsProject("rows.csv", JSON.stringify({ sku: "#N/A", prompt: "fox" }));
    await buys("write", "--key", "sku");
    write("rows.csv", csv("sku,prompt", "#N/A,fox"));
    expect((await buys("write", "--key", "sku")).sent).toEqual([]);
  });
});
