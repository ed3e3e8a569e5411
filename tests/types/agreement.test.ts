import { join } from "node:path";
import { agent, file, parallel, tool, workflow } from "@replicate-agent/engine";
import { describe, expect, it } from "vitest";
import * as z from "zod";
import { errorsIn } from "./compile.js";

// Each case is one expression, which is both compiled and run. The compiler and the engine must give the same verdict.

const PHOTO = `file(${JSON.stringify(join(import.meta.dirname, "../../docs/studio.png"))})`;

/** Where a type is wider than its value, the value is one that the most schemas take. */
const VALUES = [
  '"2"',
  "2",
  "true",
  "null",
  "undefined",
  PHOTO,
  `[${PHOTO}]`,
  '["2"]',
  "[2]",
  '({ topic: "2" })',
  "({ topic: 2 })",
  "({ topic: null })",
  "({ topic: new Date(), extra: 1 })",
  '({ other: "2" })',
  '({ other: { topic: "2" } })',
  '({ other: 2, more: "2" })',
  "({ a: 1, b: 2 })",
  '({ a: "1", b: "2", extra: true })',
  "({ a: 1, b: true })",
  '({ topic: "2", count: null })',
  '({ topic: "2", count: [2] })',
  '({ user: { age: "2" }, extra: 1 })',
  '({ user: { name: "2" }, extra: 1 })',
];

const SCHEMAS = [
  "z.number()",
  "z.array(z.number())",
  "z.object({ topic: z.string() })",
  "z.object({ topic: z.string().transform((text) => text.length), count: z.number().default(1) })",
  "z.object({ topic: z.string().nullable() })",
  "z.object({ text: z.number() })",
  "z.object({ a: z.number(), b: z.number() })",
  "z.object({ topic: z.string(), tone: z.string() })",
  "z.object({ user: z.object({ age: z.number() }) })",
];

const gives = (value) => `tool({ name: "give" }, () => ${value})`;
const takes = (schema, more = "") =>
  `agent({ name: "take", inputSchema: ${schema}, ${more} handler: () => 1 })`;
const pair = (value, schema, more) => `workflow([${gives(value)}, ${takes(schema, more)}]).run()`;
const answers = (value, schema) =>
  `workflow([agent({ name: "answer", outputSchema: ${schema}, handler: (_) => ${value} })]).run()`;
const TOPIC = "z.object({ topic: z.string() })";
const SUM = "z.object({ a: z.number(), b: z.number() })";

const CROSSED = {
  "a step": pair,
  "a run's input": (value, schema) => `workflow([${takes(schema)}]).run(${value})`,
  "a declared input": (value, schema) => `workflow([${gives(1)}], { inputSchema: ${schema} }).run(${value})`,
  "an answer": answers,
};

const RUNS = [
  `workflow([workflow([${gives(1)}], { inputSchema: ${TOPIC} })]).run("2")`,
  pair('"2"', 'z.object({ topic: z.string(), tone: z.string().prefault("dry") })'),
  pair('"2"', "z.object({ topic: z.unknown() })"),
  pair('({ a: 1, b: "2" })', "z.object({ a: z.coerce.number(), b: z.preprocess(Number, z.number()) })"),
  pair(PHOTO, "z.object({ image: z.url() })"),
  pair(PHOTO, "z.object({ images: z.array(z.url()) })"),
  pair(`({ image: [${PHOTO}], extra: 1 })`, "z.object({ image: z.url() })"),
  pair(`["2", ${PHOTO}]`, "z.object({ prompt: z.string(), image: z.url() })"),
  pair('"2"', "z.string()"),
  pair('"keep"', 'z.object({ verdict: z.enum(["keep", "drop"]) })'),
  pair("({ size: 2, extra: 1 })", 'z.object({ size: z.enum(["1", "2"]) })'),
  pair('({ on: "TRUE", extra: 1 })', "z.object({ on: z.boolean() })"),
  pair("({ a: 1 })", SUM, "defaults: { b: 2 },"),
  pair("true", SUM, "defaults: { a: 1, b: 2 },"),
  pair('"2"', "z.object({ topic: z.string(), tone: z.string() })", 'defaults: { tone: "dry" },'),
  pair("2", "z.object({})"),
  pair('"2"', "z.record(z.string(), z.string())"),
  pair('"2"', "z.union([z.object({ prompt: z.string() }), z.number()])"),
  pair('(Date.now() > 0 ? "2" : 2)', TOPIC),
  pair('({ topic: ["2"].at(0), extra: 1 })', TOPIC),
  pair('Object.fromEntries([["topic", "2"]])', TOPIC),
  `workflow([${takes(SUM)}]).run({ a: " 1 ", b: "2e3" })`,
  `workflow([${takes("z.object({ a: z.number(), on: z.boolean(), b: z.number().optional() })")}]).run({ a: 1, on: "False", b: "" })`,
  `workflow([${gives("({ a: 1 })")}, { agent: ${takes(SUM)}, with: { b: 2 } }]).run()`,
  `workflow([${gives('"2"')}, { agent: ${gives(2)}, when: () => false }, ${takes(TOPIC)}]).run()`,
  `workflow([${gives('"2"')}, workflow([${gives(1)}], { inputSchema: ${TOPIC} })]).run()`,
  `workflow([parallel([${gives(2)}, ${gives(true)}]), ${takes(TOPIC)}]).run()`,
  `workflow([parallel([${gives(2)}, ${gives(PHOTO)}]), ${takes("z.object({ prompt: z.string(), image: z.url() })")}]).run()`,
  `workflow([parallel([{ tool: ${gives(1)}, id: "a" }, { tool: ${gives(2)}, id: "b" }]), ${takes(SUM)}]).run()`,
  `workflow([parallel([${gives(1)}, ${gives(2)}]), ${takes("z.object({ give: z.number(), give_2: z.number() })")}]).run()`,
  `workflow([parallel([${gives("({ a: 1, b: 2 })")}]), ${takes(SUM)}]).run()`,
  answers("JSON.stringify({ a: 1, b: 2 })", SUM),
  answers(`'Here: {"a": 1, "b": 2}'`, SUM),
  answers(`({ image: ${PHOTO} })`, "z.object({ image: z.url() })"),
  answers('"null"', "z.null()"),
];

const REFUSED = [
  pair('"2"', 'z.object({ topic: z.string(), tone: z.string().catch("dry") })'),
  `workflow([${takes(SUM)}]).run({ a: "one", b: 2 })`,
  `workflow([${takes('z.object({ verdict: z.enum(["keep", "drop"]) })')}]).run("maybe")`,
  `workflow([${takes(TOPIC)}]).run()`,
  pair("({ b: 1, extra: 1 })", SUM, "defaults: { b: 2 },"),
  `workflow([${gives(2)}, { agent: ${takes(TOPIC)}, when: () => true }]).run()`,
  `workflow([${gives(2)}, { agent: ${takes(TOPIC)}, fallback: { tool: ${gives(1)} } }]).run()`,
  `workflow([{ agent: ${takes(SUM)}, transform: () => ({ a: 1 }) }]).run()`,
  `workflow([${gives(2)}, workflow([${gives(1)}], { inputSchema: ${TOPIC} })]).run()`,
  `workflow([${gives(2)}, parallel([${takes(TOPIC)}])]).run()`,
  `workflow([parallel([${gives(1)}, ${gives(2)}]), ${takes(SUM)}]).run()`,
];

/** A file input has the same type as a text input, so the types let a file through to either. */
const isDecidable = (value, schema) => !(value.includes(PHOTO) && schema.includes("z.string()"));

const crossed = Object.entries(CROSSED).map(([name, make]) => [
  name,
  VALUES.flatMap((value) =>
    SCHEMAS.filter((schema) => isDecidable(value, schema)).map((schema) => ({
      value,
      schema,
      code: make(value, schema),
    })),
  ),
]);

const IMPORTS = `import { agent, file, parallel, tool, workflow } from "@replicate-agent/engine";
import * as z from "zod";`;
const all = [...crossed.flatMap(([, cases]) => cases.map(({ code }) => code)), ...RUNS, ...REFUSED];
const flagged = new Set(errorsIn([[IMPORTS, ...all].join("\n")]).map(({ line }) => line));

async function runs(code) {
  const names = { agent, file, parallel, tool, workflow, z };
  const start = new Function(...Object.keys(names), `return ${code}`);
  return start(...Object.values(names)).then(
    ({ status }) => status === "succeeded",
    (error) => {
      if (error.name !== "InputError") throw error;
      return false;
    },
  );
}

describe.each(crossed)("%s", (_, cases) => {
  it("is a type error if and only if the engine refuses it", async () => {
    const differences = [];
    for (const { value, schema, code } of cases) {
      const ran = await runs(code);
      if (ran === flagged.has(code))
        differences.push(`${ran ? "rejected" : "missed"} ${value.replace(PHOTO, "PHOTO")} -> ${schema}`);
    }
    expect(differences).toEqual([]);
  });
});

it.each(RUNS)("compiles and runs %s", async (code) => {
  expect({ compiles: !flagged.has(code), runs: await runs(code) }).toEqual({ compiles: true, runs: true });
});

it.each(REFUSED)("neither compiles nor runs %s", async (code) => {
  expect({ compiles: !flagged.has(code), runs: await runs(code) }).toEqual({ compiles: false, runs: false });
});
