import { expect, test } from "vitest";
import { project } from "./support.js";

const YAML = `workflows:
  - name: job
    input_schema:
      type: object
      properties: { topic: { type: string }, count: { type: integer }, size: { type: integer, default: 3 } }
    steps:
      - approval: Go on?
      - { agent: acme/writer, input_map: { prompt: topic } }`;

const flag = (input) => ["--input", JSON.stringify(input)];

async function paused(input) {
  const made = await project({ files: { "replicate-agent.yaml": YAML } });
  const { id } = (await made.run(["workflows", "run", "job", ...flag(input), "--json"])).events().at(-1);
  return { ...made, carryOn: (verb, given) => made.run(["runs", verb, id, ...flag(given)]) };
}

test("another input is refused, and the same one is taken", async () => {
  const input = { topic: "tea", count: "2", size: "" };
  const { carryOn, standIn } = await paused(input);
  for (const [verb, other, named] of [
    ["resume", { ...input, topic: "coffee" }, '"topic"'],
    ["approve", { style: "ink" }, '"style"'],
    ["reject", "coffee", "another input"],
  ])
    expect(await carryOn(verb, other)).toMatchObject({ code: 2, stderr: expect.stringContaining(named) });
  expect(standIn.predictions).toEqual([]);
  expect((await carryOn("approve", input)).code).toBe(0);
  expect(standIn.predictions.map(({ input }) => input.prompt)).toEqual(["tea"]);
});

test("a secret may be replaced, but not what stands beside it", async () => {
  const shop = (name, password) => ({
    shop: { name, api_key: password, url: `https://me:${password}@shop.test` },
  });
  const { carryOn } = await paused({ topic: "tea", ...shop("north", "first-4f9a8c7d") });
  const { code, stderr } = await carryOn("approve", shop("south", "second-7d2e1b3c"));
  expect([code, stderr]).toEqual([2, expect.stringContaining('"shop" would change')]);
  expect((await carryOn("resume", { api_key: "first-4f9a8c7d" })).code).toBe(3);
  expect((await carryOn("resume", shop("north", "second-7d2e1b3c"))).code).toBe(3);
  expect((await carryOn("approve", shop("north", "second-7d2e1b3c"))).code).toBe(0);
});
