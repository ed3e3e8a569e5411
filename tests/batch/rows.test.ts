import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import writeXlsx from "write-excel-file/node";
import { batchWorld, csv } from "./support.js";

const PASS_ON = `
    input_schema:
      type: object
      required: [sku, product_name]
      properties: { sku: { type: string }, product_name: { type: string }, count: { type: integer }, tags: { type: array } }
    steps: [{ value: input }]`;

const CLEAN = csv("sku,product_name,count", '00123,"Café, ""crème""\n€5",2', "7,Tea,");
const EXPECTED = [
  { sku: "00123", product_name: 'Café, "crème"\n€5', count: 2 },
  { sku: "7", product_name: "Tea" },
];
const separated = (by: string) => CLEAN.replaceAll(/,(?! )/g, by);
const SHEET = [
  ["Spring range"],
  [],
  ["SKU", "Product name", "Count"],
  ["00123", EXPECTED[0].product_name, 2],
  [7, "Tea"],
];
const workbook = (...sheets) =>
  writeXlsx(sheets.map((data, at) => ({ data, sheet: `S${at + 1}` }))).toBuffer();

async function read(name: string, content: string | Uint8Array, options = {}) {
  const { pass, results } = await batchWorld(PASS_ON, { files: { [name]: content } });
  await pass(name, options);
  return results().map(({ output }) => output);
}

describe("a rows file", () => {
  it.each([
    ["as plain CSV", "rows.csv", CLEAN],
    ["with a BOM and CRLF", "rows.csv", `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`],
    ["as UTF-16 with tabs", "rows.txt", Buffer.from(`\uFEFF${separated("\t")}`, "utf16le")],
    ["with semicolons", "rows.csv", `sep=;\n${separated(";")}`],
    ["with a title and blank rows", "rows.csv", `Spring range, draft 2\n,,\n\n${CLEAN}\n,,\n`],
    [
      "with loosely written headers",
      "rows.csv",
      CLEAN.replace("sku,product_name,count", " SKU , Product Name,COUNT,"),
    ],
    ["as JSON Lines", "rows.jsonl", `${EXPECTED.map((row) => JSON.stringify(row)).join("\r\n\r\n")}`],
  ])("is read %s", async (_, name, content) => {
    expect(await read(name, content)).toEqual(EXPECTED);
  });

  it.each([
    ["windows-1252", Buffer.from(CLEAN.replace("€", "\x80"), "latin1")],
    ["utf-16le", Buffer.from(CLEAN, "utf16le")],
  ])("is read as %s when that is named", async (encoding, content) => {
    expect(await read("rows.csv", content, { encoding })).toEqual(EXPECTED);
  });

  it("is read as XLSX, from the sheet that has the columns", async () => {
    expect(await read("rows.xlsx", await workbook([["Read me"]], SHEET))).toEqual(EXPECTED);
    await expect(read("rows.xlsx", await workbook(SHEET, SHEET))).rejects.toThrow(
      'any of the sheets "S1", "S2"',
    );
  });

  it("gives dates, times and durations as a workbook shows them", async () => {
    const cells = [
      [45352, "yyyy-mm-dd"],
      [45352.604166666664, "yyyy-mm-dd hh:mm"],
      [0.5, "hh:mm"],
      [1.5, "hh:mm:ss"],
    ];
    const sheet = [
      ["sku", "product_name"],
      ...cells.map(([value, format]) => ["x", { value, type: Number, format }]),
    ];
    const names = (await read("rows.xlsx", await workbook(sheet))).map(({ product_name }) => product_name);
    expect(names).toEqual(["2024-03-01", "2024-03-01T14:30:00", "12:00:00", "36:00:00"]);
  });

  it("names the cells of a workbook that hold errors", async () => {
    const parts = unzipSync(await workbook(SHEET));
    const path = "xl/worksheets/sheet1.xml";
    parts[path] = strToU8(
      strFromU8(parts[path]).replace(/<c r="C4".*?<\/c>/, '<c r="C4" t="e"><v>#N/A</v></c>'),
    );
    const { pass, notices } = await batchWorld(PASS_ON, { files: { "rows.xlsx": zipSync(parts) } });
    await pass("rows.xlsx");
    expect(notices()).toContainEqual(expect.stringContaining("are read as blank: C4."));
  });

  it("may hold a bare quote, and a list as JSON", async () => {
    expect(await read("rows.csv", csv("sku,product_name,tags", '1,27" screen,"[1, 2]"'))).toEqual([
      { sku: "1", product_name: '27" screen', tags: [1, 2] },
    ]);
  });

  it.each([
    ["rows.csv", csv("sku,product_name", "1,Tea, green"), "rows.csv:2: this row has more cells"],
    ["rows.csv", csv("sku,product_name", '1,"Tea', '2,"Pot"'), "rows.csv:2: a quoted cell"],
    ["rows.csv", csv("sku,SKU", "1,2"), 'two columns are named "SKU"'],
    ["rows.csv", csv("sku,product_name"), "it has no rows"],
    ["rows.csv", csv("sku,product_name", "1,"), 'needs the input "product_name"'],
    ["rows.csv", csv("sku;product_name;count", "1;Tea;1,5"), 'but is "1,5"'],
    ["rows.csv", csv("sku;product_name;count", "1;Tea;1.000"), "Write 1000 or 1.0000"],
    ["rows.csv", Buffer.from(CLEAN, "utf16le"), "Save the file as UTF-8"],
    ["rows.csv", `sku\n${"1\n".repeat(100_001)}`, "limit of 100000 rows"],
    ["rows.csv", Buffer.alloc(20_000_001), "limit of 20 MB"],
    ["rows.jsonl", '{"sku": "1"}\n{"sku":', "rows.jsonl:2: this line is not valid JSON"],
    ["rows.xlsx", "PK\x03\x04 cut short", "cannot be read as XLSX"],
    ["rows.xls", "", "Save it as XLSX or CSV"],
  ])("%s is refused with its cause (%#)", async (name, content, message) => {
    await expect(read(name, content)).rejects.toThrow(message);
  });
});
