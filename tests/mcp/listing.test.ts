import { expect, it } from "vitest";
import { CRITIC, PAINTER, WRITER } from "../support/world.js";
import { ONE_CLIENT, project, textIn } from "./support.js";

const TEXT = { type: "string" };
const toolsWith = (schemas) => ({
  "flows.mjs": `import { tool } from "@replicate-agent/engine";
    for (const [name, inputSchema] of Object.entries(${JSON.stringify(schemas)})) tool({ name, inputSchema }, (input) => input);`,
});

it("lists awkward schemas as plain objects, and enforces the real ones", async () => {
  const { connect } = await project(
    toolsWith({
      union: {
        oneOf: [
          { $ref: "#/$defs/byName" },
          { type: "object", properties: { kind: { const: "id" }, id: TEXT }, required: ["kind", "id"] },
        ],
        $defs: {
          byName: {
            type: "object",
            properties: { kind: { const: "name" }, name: TEXT },
            required: ["kind", "name"],
          },
        },
      },
      tree: {
        type: "object",
        properties: { definitions: TEXT, children: { type: "array", items: { $ref: "#" } } },
      },
      merged: {
        allOf: [
          { properties: { a: TEXT }, required: ["a"] },
          { properties: { b: TEXT }, required: ["b"] },
        ],
      },
      word: { type: "string", minLength: 2 },
    }),
  );
  const { tools, call } = await connect(ONE_CLIENT);
  const { union, tree, merged, word } = await tools();
  expect([union, tree, merged, word].map(({ inputSchema }) => inputSchema)).toEqual([
    {
      type: "object",
      properties: { kind: { anyOf: [{ const: "name" }, { const: "id" }] }, name: TEXT, id: TEXT },
      required: ["kind"],
    },
    { type: "object", properties: { definitions: TEXT, children: { type: "array", items: {} } } },
    { type: "object", properties: { a: TEXT, b: TEXT }, required: ["a", "b"] },
    { type: "object", properties: { input: { type: "string", minLength: 2 } }, required: ["input"] },
  ]);
  expect((await call("union", { kind: "id", id: "7" })).structuredContent.output).toEqual({
    kind: "id",
    id: "7",
  });
  expect(textIn(await call("word", { input: "tea" }))).toBe("tea");
  expect((await call("union", { kind: "id", name: "tea" })).isError).toBe(true);
  expect((await call("tree", { children: [{ children: [7] }] })).isError).toBe(true);
  expect((await call("word", { input: "t" })).isError).toBe(true);
});

it("infers a workflow's inputs, and makes an agent's presets optional without showing them", async () => {
  const { connect } = await project({
    "flows.yaml": `agents: [{ id: painter, model: ${PAINTER}, defaults: { prompt: unlisted } }]
workflows: [{ name: brief, steps: [{ agent: ${WRITER}, input_map: { prompt: topic } }] }]`,
  });
  const { brief, painter } = await (await connect(ONE_CLIENT)).tools();
  expect(brief.inputSchema).toMatchObject({ properties: { topic: TEXT }, required: ["topic"] });
  expect(painter.inputSchema.required).toBeUndefined();
  expect(JSON.stringify(painter)).not.toContain("unlisted");
});

it("lists the others while one model's description never comes", async () => {
  const { standIn, connect } = await project({
    "flows.yaml": `agents: [{ id: writer, model: ${WRITER} }, { id: critic, model: ${CRITIC} }]`,
  });
  standIn.inject({ route: "model", when: ({ path }) => path.includes(CRITIC), hang: true, times: Infinity });
  const { writer, critic } = await (await connect(ONE_CLIENT)).tools();
  expect(writer.inputSchema.required).toEqual(["prompt"]);
  expect(critic.description).toContain("did not answer in time");
});

it.each([
  [
    `agents: [{ id: a.b, model: ${WRITER} }]\nworkflows: [{ name: a_b, steps: [{ value: "1" }] }]`,
    /agent "a.b" and the workflow "a_b"/,
  ],
  [`agents: [{ id: runs.wait, model: ${WRITER} }]`, /agent "runs.wait" and the server's own tool/],
])("refuses names that collide on the wire", async (yaml, message) => {
  const { cli, serving } = await project({ "flows.yaml": yaml });
  expect(await cli(...serving({}).args)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});

it("cuts a very long output short, and says where the rest is", async () => {
  const { connect } = await project(toolsWith({ echo: TEXT }));
  const reply = await (await connect(ONE_CLIENT)).call("echo", { input: "x".repeat(2e6) });
  expect(JSON.stringify(reply.structuredContent.output)).toHaveLength(40_000);
  expect(textIn(reply)).toContain(`runs show ${reply.structuredContent.id}`);
});
