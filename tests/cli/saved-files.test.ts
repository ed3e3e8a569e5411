import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { modelWith, URI } from "../support/world.js";
import { project } from "./support.js";

const TEXT = { type: "string" };
const withYaml = (yaml, options = {}) =>
  project({ ...options, files: { "replicate-agent.yaml": yaml, ...options.files } });
const runOf = (input = {}) => ["workflows", "run", "job", "--input", JSON.stringify(input)];

describe("a copied path", () => {
  const models = [
    modelWith(
      "acme/editor",
      { image: URI, more: { type: "array", items: URI }, mask_url: TEXT },
      () => "done",
    ),
  ];
  const NAME = "Ann's photo #1 (é).png";

  test("is read, however it was copied", async () => {
    const yaml = `workflows:
      - name: job
        input_schema: { type: object, properties: { more: { type: array, items: { type: string, format: uri } } } }
        steps: [{ agent: acme/editor, input_map: { image: image, more: more, mask_url: mask } }]`;
    const { run, dir, standIn } = await withYaml(yaml, { models, files: { [NAME]: "picture" } });
    const path = join(dir, NAME);
    const url = pathToFileURL(path).href;
    const more = [
      path,
      `"${path}"`,
      `'${path}'`,
      `'${path.replace("'", "'\\''")}' `,
      `“${path}”`,
      `\u202a${path}`,
      path.replaceAll(/[ '#()]/g, "\\$&"),
      `${url}\r\n`,
      `"${url}"`,
      `file://localhost${path}`,
    ];
    expect(await run(runOf({ image: `"${NAME}"`, more, mask: url }))).toMatchObject({ code: 0, stderr: "" });
    const { input } = standIn.predictions[0];
    expect(input.image).toMatch(/^(https?|data):/);
    expect(input).toEqual({ image: input.image, more: more.map(() => input.image), mask_url: input.image });
  });

  test("is read from a definition too", async () => {
    const steps = [{ agent: "acme/editor", with: { image: `"${NAME}"` } }];
    const yaml = JSON.stringify({ workflows: [{ name: "job", steps }] });
    const { run, standIn } = await withYaml(yaml, { models, files: { [NAME]: "picture" } });
    expect(await run(runOf())).toMatchObject({ code: 0, stderr: "" });
    expect(standIn.predictions[0].input.image).toMatch(/^(https?|data):/);
  });

  test.each(["image", "mask_url"])("is not read from a step's text, at %s", async (name) => {
    const yaml = `workflows: [{ name: job, steps: [{ id: a, agent: acme/namer }, { agent: acme/editor, input_map: { ${name}: steps.a.output } }] }]`;
    const { run, dir, standIn } = await withYaml(yaml, { models, files: { "a.png": "picture" } });
    standIn.addModel(modelWith("acme/namer", { prompt: TEXT }, () => pathToFileURL(join(dir, "a.png")).href));
    const { stdout, stderr } = await run(runOf({ prompt: "name one" }));
    expect(stdout + stderr).toContain("never read as a local path");
    expect([standIn.predictions.length, standIn.uploads.length]).toEqual([1, 0]);
  });
});

describe("a # in YAML", () => {
  const step = (lines) =>
    `workflows:\n  - name: job\n    steps:\n      - agent: acme/writer\n        ${lines}\n`;

  test.each([
    [step("with:\n          prompt: A mug in colour #ff0000 on white"), 6, "#ff0000"],
    [step("with:\n          prompt: A mug\n            for ${{ shop }} #tea"), 7, "#tea"],
    [step("with:\n          colours:\n            - red #1"), 7, "#1"],
    [step("with:\n          colour: #ff0000"), 6, "#ff0000"],
    ["agents:\n  - id: a\n    model: a/b\n    system_prompt: End with #ad", 4, "#ad"],
    ["agents:\n  - id: a\n    description: &x Our #1\n    defaults: { style: *x }", 3, "#1"],
    ["workflows:\n  - name: job\n    steps:\n      - approval: Post to #news?", 4, "#news?"],
    [
      "workflows:\n  - name: job\n    input_schema:\n      properties:\n        colour:\n          default: red or #ff0000",
      6,
      "#ff0000",
    ],
  ])("is refused where it cuts text short: %j", async (yaml, line, word) => {
    const message = await (await withYaml(yaml)).refusal(runOf());
    expect(message).toContain(`replicate-agent.yaml:${line}: YAML reads "${word}"`);
    expect(message).toContain("in quotes");
  });

  test("is a comment or text anywhere else", async () => {
    const yaml = step(`id: first #note
        with: #note
          a: "in #ff0000" #note
          b: C# or no#1 # note
          #note
          c: 4 #note
          d: |
            in #ff0000`);
    const models = [
      modelWith("acme/writer", { a: TEXT, b: TEXT, c: { type: "integer" }, d: TEXT }, () => "done"),
    ];
    const { run, standIn } = await withYaml(yaml, { models });
    expect((await run(runOf())).code).toBe(0);
    expect(standIn.predictions[0].input).toEqual({
      a: "in #ff0000",
      b: "C# or no#1",
      c: 4,
      d: "in #ff0000\n",
    });
  });
});

test("a 9 MB YAML list is refused within a small heap", async () => {
  const { refusal } = await withYaml(`agents:\n${"- a\n".repeat(2_250_000)}`);
  const env = { NODE_OPTIONS: "--max-old-space-size=300" };
  expect(await refusal(["workflows", "list"], { env })).toContain("limit of 500000 tokens");
});

test.each([
  ["lines in one text", `agents: |\n a${"\n".repeat(9_000_000)} b`, "limit of 500000 tokens"],
  ["wrong items", `agents: [${"1,".repeat(200_000)}]`, "too many wrong items"],
])("YAML with very many %s is refused", async (_, yaml, message) => {
  expect(await (await withYaml(yaml)).refusal(["workflows", "list"])).toContain(message);
});

describe("a wrong value for an enum behind $ref", () => {
  const ref = { $ref: "#/$defs/Size" };

  test.each([
    [ref, "smal", 'must be one of "small", "large", but is "smal". Did you mean "small"?'],
    [{ allOf: [ref] }, "huge", 'must be one of "small", "large"'],
    [{ anyOf: [ref, { type: "null" }] }, "huge", '["small","large"]'],
    [{ type: "array", items: ref }, ["huge"], '["small","large"]'],
    [{ type: "object", properties: { box: ref } }, { box: "huge" }, '["small","large"]'],
  ])("is told the choices: %j", async (size, value, expected) => {
    const input_schema = {
      type: "object",
      properties: { size },
      $defs: { Size: { type: "string", enum: ["small", "large"] } },
    };
    const { refusal } = await withYaml(
      JSON.stringify({ workflows: [{ name: "job", input_schema, steps: [{ value: "size" }] }] }),
    );
    expect(await refusal(runOf({ size: value }))).toContain(expected);
  });
});

describe("a module's zod", () => {
  const module = `import { tool } from "@replicate-agent/engine";
    import * as z from "zod";
    import { Order } from "./order.js";
    tool({ name: "order", inputSchema: Order }, ({ count }) => [count, z.own ?? "bundled"]);`;
  const order = 'import { z } from "zod"; export const Order = z.object({ count: z.number().default(2) });';
  const files = { "replicate-agent.config.ts": module, "order.js": order };
  const valueIn = async ({ run }) =>
    (await run(["tools", "run", "order", "--json"])).events().at(-1).output.value;

  test("need not be installed", async () => {
    expect(await valueIn(await project({ files }))).toEqual([2, "bundled"]);
  });

  test("is the project's own if it has one", async () => {
    const made = await project({ files: { ...files, "node_modules/zod/index.js": 'exports.own = "own";' } });
    writeFileSync(join(made.dir, "order.js"), "export const Order = undefined;");
    expect(await valueIn(made)).toEqual([null, "own"]);
  });
});
