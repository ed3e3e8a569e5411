import { describe, expect, it } from "vitest";
import { fromLibreOffice, row, rowsProject, workbookOf } from "./rows-support.js";

const open = (content: Uint8Array, files = {}) => rowsProject("rows.xlsx", content, files);
const number = (value: number, style = 0) => `<c s="${style}"><v>${value}</v></c>`;

describe("a workbook that LibreOffice wrote", () => {
  it("gives text as it is shown, and numbers as they are", async () => {
    const shown = [
      ...String(fromLibreOffice("formats.csv"))
        .replace("prompt,seed\n", "")
        .matchAll(/^"?([^"]*?)"?,"1,234"$/gm),
    ].map(([, cell]) => cell.trim());
    expect(shown.slice(0, 3)).toEqual(["20%", "$19.90", "00123"]);
    const { sent } = await (await open(fromLibreOffice("formats.xlsx"))).buys();
    expect(sent).toEqual(shown.map((prompt) => ({ prompt, seed: 1234 })));
  });

  it("gives a merged value to each row, and nothing that is hidden", async () => {
    const { sent, said } = await (await open(fromLibreOffice("hidden.xlsx"))).buys();
    expect(sent).toEqual([
      { prompt: "fox", aspect_ratio: "16:9" },
      { prompt: "mug", aspect_ratio: "16:9" },
      { prompt: "cup", aspect_ratio: "3:2" },
      { prompt: "pot" },
    ]);
    expect(said).toContain("hidden or filtered-out rows are skipped: 2.");
    expect(said).toContain('hidden columns are left out: "seed".');
    expect(said).toContain('hidden sheets are left out: "Old".');
  });

  it("gives a link's address to a file input, and its label to text", async () => {
    const { buys } = await open(fromLibreOffice("links.xlsx"), { "my photos/cup.png": "a cup" });
    const { sent } = await buys();
    expect(sent.slice(0, 2)).toEqual([
      { prompt: "fox", image: "https://example.com/fox.png?w=1&h=2" },
      { prompt: "mug", image: "https://example.com/mug.png" },
    ]);
    expect(sent[2]).toEqual({ prompt: "cup", image: expect.stringMatching(/^(data|http):/) });
  });

  it.each([
    ["picture.xlsx", "rows.xlsx:2: the cell B2 holds a picture"],
    ["password.xlsx", "rows.xlsx: it is protected by a password"],
  ])("%s is refused with its cause", async (name, message) => {
    expect(await (await open(fromLibreOffice(name))).refuses()).toContain(message);
  });
});

describe("a workbook", () => {
  it("is read past a chart's tab, with plain line ends and without phonetic guides", async () => {
    const guided =
      '<c t="inlineStr"><is><r><t>東</t></r><r><t>京</t></r><rPh><t>トウキョウ</t></rPh></is></c>';
    const { buys } = await open(workbookOf([row("prompt"), row("a_x000D_\nb"), row(guided)]));
    expect((await buys()).sent).toEqual([{ prompt: "a\nb" }, { prompt: "東京" }]);
  });

  it("has one row where every cell is merged down, and a value merged across in each column", async () => {
    const after = '<mergeCells><mergeCell ref="A2:B3"/></mergeCells>';
    const { buys } = await open(workbookOf([row("Notes", "prompt"), row("fox"), row()], { after }));
    expect((await buys()).sent).toEqual([{ prompt: "fox" }]);
  });

  it("counts its dates from 1904 if it says so", async () => {
    const rows = [row("prompt"), row(number(43890, 1)), row(number(0.5, 2))];
    const settings = '<workbookPr date1904="1"/>';
    const { buys } = await open(workbookOf(rows, { formats: ["d mmm yyyy", "h:mm"], settings }));
    expect((await buys()).sent).toEqual([{ prompt: "2024-03-01" }, { prompt: "12:00:00" }]);
  });

  it.each([
    ['<c t="e" vm="1"><v>#VALUE!</v></c>', "B2 holds a picture"],
    ['<c t="str"><f>_xlfn.DISPIMG("ID_1",1)</f><v>=DISPIMG("ID_1",1)</v></c>', "B2 holds a picture"],
    [
      '<c t="str"><f>HYPERLINK(C2,"photo")</f><v>photo</v></c>',
      "B2 holds a link whose address a formula works out",
    ],
    ["<c><f>C2</f><v/></c>", "B2 holds a formula that was never calculated"],
  ])("is refused where a file input has %s", async (cell, message) => {
    const { refuses } = await open(workbookOf([row("prompt", "image"), row("fox", cell)]));
    expect(await refuses()).toContain(message);
  });

  it("is refused for a cell at XFD50000", async () => {
    const { refuses } = await open(workbookOf(['<row r="50000"><c r="XFD50000"><v>1</v></c></row>']));
    expect(await refuses()).toContain("the cell XFD50000 is beyond the limit of 500 columns");
  });
});

describe("cells that come to read differently", () => {
  const prices = (formats: string[], last = "mug") =>
    workbookOf(
      [
        row("sku", "prompt", "cost"),
        row(number(1, 1), number(0.2, 2), number(5, 2)),
        row(number(2, 1), last, number(5, 2)),
      ],
      { formats },
    );

  it.each([[[]], [["--key", "sku"]]])("stop the pass only where a step read them %j", async (flags) => {
    const { buys, refuses, write, results } = await open(prices(["General", "General"]));
    await buys("bound", ...flags);
    const runs = results().map(({ run }) => run);
    write("rows.xlsx", prices(["000", "0%"]));
    const said = await refuses("bound", ...flags);
    expect(said).toContain('line 2: prompt was "0.2", and is now "20%"\n');
    expect(said).not.toContain("line 3");
    expect((await buys("bound", ...flags, "--buy-again")).sent).toEqual([{ prompt: "20%" }]);
    expect(results().map(({ run }) => run)).toEqual(runs);
    write("rows.xlsx", prices(["000", "0%"], "cup"));
    expect((await buys("bound", ...flags)).sent).toEqual([{ prompt: "cup" }]);
  });
});
