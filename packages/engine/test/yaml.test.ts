import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { AgentBuilder, loadWorkflowsFile } from "../src/index.js";
import { local } from "./local.js";

const dir = mkdtempSync(join(tmpdir(), "replicate-agent-test-"));
afterAll(() => rmSync(dir, { recursive: true }));

async function load(content, name = "flow.yaml", context = local()) {
  const { agents, workflows } = context;
  writeFileSync(join(dir, name), content);
  return { ...context, loaded: await loadWorkflowsFile(join(dir, name), { agents, workflows }) };
}

const steps = (...lines) =>
  ["workflows:", "  - name: demo", "    steps:", ...lines.map((line) => `      ${line}`)].join("\n");

const GOOD = steps("- agent: echo", "  with:", "    text: |", "      Café ☕", "      ${{ topic }}");

describe("a workflows file", () => {
  it.each([
    ["UTF-8", Buffer.from(GOOD)],
    ["a BOM and CRLF", Buffer.from(`\uFEFF${GOOD.replaceAll("\n", "\r\n")}`)],
    ["UTF-16LE", Buffer.from(`\uFEFF${GOOD.replaceAll("\n", "\r\n")}`, "utf16le")],
    ["UTF-16BE", Buffer.from(`\uFEFF${GOOD}`, "utf16le").swap16()],
    ["document markers", `---\n${GOOD}\n---\n`],
  ])("reads the same with %s", async (_, content) => {
    const { runtime } = await load(content);
    expect((await runtime.run("demo", { topic: "t" })).output.value).toEqual({ text: "Café ☕\nt\n" });
  });

  it("gives an agent the metadata that the builder does", async () => {
    const { agents } = await load(
      "agents:\n  - { id: a, model: acme/m, tags: [text], streaming: true, estimated_cost: 0.5, avg_latency_ms: 9," +
        " price: { per_million_input_tokens: 2 }, defaults: { max_tokens: 5 }, system_prompt: Hi, output_type: text }",
    );
    const { origin, ...metadata } = agents.get("a");
    const built = new AgentBuilder("a")
      .model("acme/m")
      .tag("text")
      .streaming()
      .estimatedCost(0.5)
      .avgLatency(9);
    built
      .price({ perMillionInputTokens: 2 })
      .defaults({ max_tokens: 5 })
      .systemPrompt("Hi")
      .outputType("text");
    expect(metadata).toStrictEqual(built.build());
    expect(origin.line).toBe(2);
  });

  it("reads a DAG, in JSON too, without registering its agents", async () => {
    const file = {
      name: "g",
      agents: [
        { id: "a", agent: "echo" },
        { id: "b", agent: "echo" },
      ],
      edges: [{ from: "a", to: "b", transform: "twice" }],
    };
    const { runtime, agents, transforms } = await load(JSON.stringify(file, null, "\t"), "flow.json");
    transforms.registerTransform("twice", (n) => n * 2);
    expect((await runtime.run("g", 21)).output.value).toBe(42);
    expect(agents.has("a")).toBe(false);
  });

  it("follows anchors and merge keys", async () => {
    const { runtime } = await load(
      steps("- &first { agent: echo, with: { a: '${{ n }}' } }", "- { <<: *first, id: again }"),
    );
    expect((await runtime.run("demo", { n: 1 })).output).toMatchObject({ id: "again", value: { a: 1 } });
  });

  it("refuses a name that another file defines, and then registers nothing", async () => {
    const context = await load(GOOD, "one.yaml");
    await load(GOOD, "one.yaml", context);
    await expect(load(`agents: [{ id: extra }]\n${GOOD}`, "two.yaml", context)).rejects.toThrow(
      /two\.yaml:3: workflow "demo" is already defined at .*one\.yaml:2/,
    );
    expect(context.agents.has("extra")).toBe(false);
  });
});

const bomb = Array.from({ length: 9 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`).join(
  "\n",
);
const dag = (...edges) =>
  ["name: g", "agents:", "  - { id: a, agent: echo }", "  - { id: b, agent: echo }", "edges:", ...edges].join(
    "\n",
  );

it.each([
  [
    "a misspelt key",
    steps("- agent: echo", "  inputmap: {}"),
    5,
    'Unknown key "inputmap". Did you mean "input_map"?',
  ],
  ["a misspelt required key", steps("- agnet: echo"), 4, 'Did you mean "agent"?'],
  [
    "a misspelt key in a fallback",
    steps("- agent: echo", "  fallback:", "    agent: echo", "    retrys: 1"),
    7,
    'Did you mean "retries"?',
  ],
  [
    "a wrong type",
    steps("- agent: echo", "  retries: twice"),
    5,
    '"retries" must be a number, but is "twice"',
  ],
  ["a missing key", "workflows:\n  - name: demo", 2, '"steps" is required'],
  ["an unsafe expression", steps("- agent: echo", "  input_map:", "    a: output.__class__"), 6, "__class__"],
  ["a broken template", steps("- agent: echo", "  with:", '    a: "${{ topic"'), 6, "}}"],
  [
    "a template in input_map",
    steps("- agent: echo", "  input_map:", '    a: "${{ topic }}"'),
    6,
    "bare expression",
  ],
  ["a template without its $", steps("- agent: echo", "  with:", "    a: {{ topic }}"), 6, "in quotes"],
  ["an unquoted colon", steps("- agent: echo", "  with:", "    a: Write this: now"), 6, "in quotes"],
  ["a pasted fence", `\`\`\`yaml\n${GOOD}\n\`\`\``, 1, "Remove the ``` lines"],
  ["a tab", "workflows:\n\t- name: demo", 2, "Tab"],
  ["a repeated key", steps("- agent: echo", "  agent: echo"), 5, 'the key "agent" is repeated'],
  ["a repeated agent", "agents:\n  - id: a\n  - id: a", 3, "is already defined at"],
  ["a bad name", "agents:\n  - id: my agent", 2, "not a valid agent name"],
  ["a cycle", dag("  - { from: a, to: b }", "  - { from: b, to: a }"), 7, "a -> b -> a"],
  ["an edge to nowhere", dag("  - { from: a, to: bb }"), 6, 'Did you mean "b"?'],
  ["steps at the top", "name: demo\nsteps: []", 2, 'under the key "workflows"'],
  ["a second document", `${GOOD}\n---\nagents: []`, 9, "one YAML document"],
  ["an unknown tag", "agents: !include more.yaml", 1, "!include"],
  ["nothing", "# empty\n", 1, "empty"],
  [
    "another encoding",
    Buffer.from("agents:\n  - id: a\n    description: Caf\xe9", "latin1"),
    3,
    "not valid UTF-8",
  ],
  ["an alias bomb", `a0: &a0 x\n${bomb}`, 8, "limit of 2000000 values"],
  ["too many aliases", `a: &a x\nb: [${Array(1001).fill("*a")}]`, 2, "limit of 1000 aliases"],
  ["a circular alias", "a: &a [*a]", 1, "no finished anchor"],
  ["deep nesting", `a: ${"[".repeat(50_000)}`, 1, "limit of 100 levels"],
])("names the file, line and cause of %s", async (_, content, line, cause) => {
  const error = await load(content).catch((thrown) => thrown);
  expect(error.message).toContain(`flow.yaml:${line}: `);
  expect(error.message).toContain(cause);
});

it.each([
  [steps("- agent: ecko"), 4, 'Unknown agent "ecko". Did you mean "echo"?'],
  [steps("- agent: echo", "  fallback: ecko"), 5, 'Unknown agent "ecko"'],
  [steps("- agent: echo", "  transform: extract_promt"), 5, 'Did you mean "extract_prompt"?'],
  [steps("- agent: echo", "  condition: quality_above_07"), 5, 'Did you mean "quality_above_0_7"?'],
  [
    steps("- agent: echo", "- agent: echo", "  input_map: { a: steps.ecko.output }"),
    6,
    'Did you mean "echo"?',
  ],
  [
    steps("- agent: echo", "- agent: echo", "  input_map: { a: steps.echo.score }"),
    6,
    "steps.echo.output.score",
  ],
  [steps("- agent: echo", "  output_schema: { type: text }"), 5, 'type "text" is not one of'],
])("finds an unknown name at the check, with its line: %#", async (content, line, cause) => {
  const { runtime, calls } = await load(content);
  const error = await runtime.run("demo", {}).catch((thrown) => thrown);
  expect(error.message).toContain(`flow.yaml:${line}: `);
  expect(error.message).toContain(cause);
  expect(calls).toEqual([]);
});

it("names the line and the expression of a mistake that only a run can find", async () => {
  const { runtime } = await load(
    steps("- agent: echo", "- agent: echo", "  input_map: { a: output.list + 1 }"),
  );
  expect((await runtime.run("demo", { list: [] })).error.message).toMatch(
    /flow\.yaml:5: step "echo_2": In output\.list \+ 1: /,
  );
});

it("refuses a file past the size limit", async () => {
  await expect(load(`# ${"x".repeat(10_000_000)}`)).rejects.toThrow("larger than the limit of 10 MB");
});
