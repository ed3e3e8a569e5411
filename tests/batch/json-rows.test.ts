import { describe, expect, it } from "vitest";
import { batchWorld } from "./support.js";

const WORKFLOW = `
    input_schema:
      type: object
      properties: { prompt: { type: string }, parts: { type: array } }
    steps: [{ value: input }]`;

const ROWS = [{ prompt: "fox" }, { prompt: "mug" }];

async function read(content: string) {
  const { pass, results } = await batchWorld(WORKFLOW, { files: { "rows.json": content } });
  await pass("rows.json");
  return results().map(({ output }) => output);
}

describe("a trailing comma", () => {
  it.each([
    ["after the last row", '[\n{"prompt": "a"},\n{"prompt": "b"},\n]', 3],
    ["after the last value of a row", '[\n{\n"prompt": "a",\n}\n]', 3],
    ["after the array", '[\n{"prompt": "a"}\n],\n', 3],
    ["after a row of JSON Lines", '{"prompt": "a"},\n{"prompt": "b"}', 1],
    ["inside a row of JSON Lines", '{"prompt": "a"}\n{"prompt": "b", }', 2],
  ])("%s is named, with its line", async (_, content, line) => {
    await expect(read(content)).rejects.toThrow(`rows.json:${line}: this line has a trailing comma`);
  });

  it.each(['{"prompt": "a,}" "b"}', '{"prompt": "a",\n"parts": []}', '[{"prompt": "a,]"},'])(
    "is not blamed for %j",
    async (content) => {
      await expect(read(content)).rejects.toThrow("rows.json:1: this line is not valid JSON");
    },
  );
});

describe("an object around the rows", () => {
  it.each([
    ["rows", JSON.stringify({ rows: ROWS })],
    ["rows", JSON.stringify({ rows: ROWS }, null, 2)],
    ["data", JSON.stringify({ count: 2, data: ROWS })],
    ["items", JSON.stringify({ items: [{ other: 1 }] }, null, 2)],
  ])("is named by its key %s (%#)", async (key, content) => {
    await expect(read(content)).rejects.toThrow(
      `rows.json: the rows are inside an object, under the key "${key}"`,
    );
  });

  it("is not confused with one row that holds a list", async () => {
    expect(await read(JSON.stringify({ parts: ROWS }))).toEqual([{ parts: ROWS }]);
  });
});
