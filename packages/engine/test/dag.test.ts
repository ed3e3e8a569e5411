import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { AgentWorkflow, CycleDetectedError, toMermaid } from "../src/index.js";
import { failing, local } from "./local.js";

function dag(nodes, edges) {
  const workflow = new AgentWorkflow({ name: "demo" });
  for (const [id, node] of Object.entries(nodes))
    workflow.addAgent(id, typeof node === "string" ? { agent: node } : node);
  for (const [from, to, options] of edges) workflow.addEdge({ from, to, ...options });
  return workflow;
}

const id = (_, { step }) => step;

describe("AgentWorkflow", () => {
  it("gives sorted levels", () => {
    const board = dag({ drafter: "echo", critic: "echo", advocate: "echo" }, [
      ["drafter", "critic"],
      ["drafter", "advocate"],
    ]);
    expect(board.executionLevels()).toEqual([["drafter"], ["advocate", "critic"]]);
  });

  it("refuses the edge that closes a cycle, names the cycle and stays usable", () => {
    const workflow = dag({ a: "echo", b: "echo", c: "echo" }, [
      ["a", "b"],
      ["b", "c"],
    ]);
    expect(() => workflow.addEdge({ from: "c", to: "a" })).toThrow(/a -> b -> c -> a/);
    expect(() => workflow.addEdge({ from: "b", to: "b" })).toThrow(CycleDetectedError);
    expect(() => workflow.addEdge({ from: "a", to: "b" })).toThrow("declared twice");
    expect(() => workflow.addEdge({ from: "a", to: "cc" })).toThrow('Did you mean "c"?');
    expect(workflow.executionLevels()).toEqual([["a"], ["b"], ["c"]]);
  });

  it("refuses exactly the edges that would make a cycle, in any order", () => {
    const node = fc.integer({ min: 0, max: 7 });
    const property = fc.property(
      fc.uniqueArray(fc.tuple(node, node), { selector: String, maxLength: 30 }),
      (edges) => {
        const workflow = dag(Object.fromEntries(Array.from({ length: 8 }, (_, n) => [`n${n}`, "echo"])), []);
        const kept = [];
        const reaches = (from, to) => from === to || kept.some(([a, b]) => a === from && reaches(b, to));
        for (const [from, to] of edges) {
          const add = () => workflow.addEdge({ from: `n${from}`, to: `n${to}` });
          if (reaches(to, from)) expect(add).toThrow(CycleDetectedError);
          else add(kept.push([from, to]));
        }
        expect(workflow.edges).toHaveLength(kept.length);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 200 });
  });

  it("still finds every cycle after hundreds of nodes were put between the same two", () => {
    const ids = Array.from({ length: 300 }, (_, n) => `n${n}`);
    const workflow = dag(Object.fromEntries(["first", "last", ...ids].map((each) => [each, "echo"])), []);
    ids.forEach((each, n) => {
      workflow.addEdge({ from: ids[n - 1] ?? "first", to: each }).addEdge({ from: each, to: "last" });
    });
    ids.forEach((each, n) => {
      expect(() => workflow.addEdge({ from: each, to: ids[n - 1] ?? "first" })).toThrow(CycleDetectedError);
    });
    expect(workflow.executionLevels().flat()).toEqual(["first", ...ids, "last"]);
  });

  it("shows each step exactly its ancestors", async () => {
    const node = fc.integer({ min: 0, max: 9 });
    const edgeLists = fc.uniqueArray(
      fc.tuple(node, node).filter(([a, b]) => a > b),
      { selector: String, maxLength: 20 },
    );
    const property = fc.asyncProperty(edgeLists, async (edges) => {
      const numbers = Array.from({ length: 10 }, (_, n) => n);
      const reaches = (from, to) => edges.some(([a, b]) => a === from && (b === to || reaches(b, to)));
      const workflow = dag(
        Object.fromEntries(numbers.map((n) => [`n${n}`, { value: "sorted(steps.keys())" }])),
        edges.map(([from, to]) => [`n${from}`, `n${to}`]),
      );
      const { steps } = await local().runtime.run(workflow);
      expect(steps.map(({ value }) => value)).toEqual(
        numbers.map((to) => numbers.filter((from) => reaches(from, to)).map((from) => `n${from}`)),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

describe("running a DAG", () => {
  it("starts a node when its own parents have settled, without waiting for their level", async () => {
    let release: () => void;
    const released = new Promise((resolve) => {
      release = resolve;
    });
    const { runtime } = local({ slow: () => released, release: () => release("slow") });
    const result = await runtime.run(
      dag({ slow: "slow", quick: "echo", next: "release" }, [["quick", "next"]]),
      "x",
    );
    expect(result.output.value).toEqual({ slow: "slow", next: null });
  });

  it("keys a join by parent, runs it once, and says why a branch was not taken", async () => {
    const { runtime, calls } = local({ id });
    const result = await runtime.run(
      dag({ join: "echo", start: "echo", high: "id", low: "id", after: "id" }, [
        ["start", "high", { condition: "quality_above_0_7" }],
        ["start", "low", { condition: "score <= 0.7" }],
        ["high", "after"],
        ["after", "join"],
        ["low", "join", { transform: (text) => `${text}!` }],
      ]),
      { score: 0.7 },
    );
    expect(calls).toEqual(["start", "low", "join"]);
    expect(result.output).toMatchObject({ id: "join", value: { low: "low!", after: null } });
    expect(result.skipped).toEqual([
      { id: "high", reason: "on the edge from start, quality_above_0_7 is false: it is 0.7" },
      { id: "after", reason: "no step before it ran" },
    ]);
  });

  it("passes a value through a node that its own condition skips", async () => {
    const nodes = { a: "id", b: { agent: "id", condition: () => false }, c: "echo" };
    const result = await local({ id }).runtime.run(
      dag(nodes, [
        ["a", "b", { transform: "extract_prompt" }],
        ["b", "c"],
      ]),
    );
    expect(result.output).toMatchObject({ id: "c", value: { prompt: "a" } });
  });

  it("lets running nodes finish after a failure, and starts no more", async () => {
    const { runtime, calls } = local({
      bad: () => vi.waitUntil(() => calls.includes("slow"), { interval: 1, timeout: 30_000 }).then(failing()),
      slow: () => new Promise((resolve) => setTimeout(resolve, 500, "ok")),
    });
    const result = await runtime.run(dag({ bad: "bad", slow: "slow", next: "echo" }, [["slow", "next"]]));
    expect(result.steps.map(({ id, status }) => `${id} ${status}`)).toEqual(["bad failed", "slow succeeded"]);
    expect([result.status, result.output.id, calls.includes("next")]).toEqual(["failed", "bad", false]);
  });

  it("shows a node its ancestors and no other step", async () => {
    const { runtime } = local({ id });
    const reading = (source) =>
      dag({ a: "id", b: "id", side: "id", c: { agent: "echo", inputMap: { seen: source } } }, [
        ["a", "b"],
        ["b", "c"],
      ]);
    expect((await runtime.run(reading("sorted(steps.keys())"))).output.value.c).toEqual({ seen: ["a", "b"] });
    await expect(runtime.run(reading("steps.side.output"))).rejects.toThrow(
      'No step "side" comes before this one',
    );
  });
});

it("draws Mermaid in which ids and conditions stay text", () => {
  const workflow = dag({ end: { modelId: "acme/m", role: "critic" }, b: "b" }, [
    ["end", "b", { condition: 'x["a"] < 1' }],
  ]);
  expect(toMermaid(workflow).split("\n")).toEqual([
    "flowchart TD",
    '  n0["end (critic)<br/>acme/m"]',
    '  n1["b"]',
    '  n0 -.->|"if x#91;#34;a#34;#93; #60; 1"| n1',
  ]);
});
