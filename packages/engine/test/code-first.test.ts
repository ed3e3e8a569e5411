import { describe, expect, it, vi } from "vitest";
import {
  defineAgent,
  defineTool,
  parallel,
  pipeline,
  pipelineStep,
  tool,
  WorkflowBuilder,
  workflow,
} from "../src/index.js";
import { failing, local } from "./local.js";

const named = (name, handler) => defineAgent({ name, handler });

describe("extract, code, review", () => {
  async function run({ codes = "R07.9", failures = 0 }) {
    const seen = [];
    const reviewer = named("reviewer", (text) => {
      if (seen.push(text) <= failures) throw new Error("busy");
      return "ok";
    });
    const result = await workflow([
      named("extractor", () => "chest pain"),
      named("coder", () => codes),
      {
        agent: reviewer,
        when: (r) => !!r.text,
        transform: (r) => `Codes: ${r.text}`,
        retries: 1,
        retryDelay: 0,
      },
    ]).run("note");
    return { ...result, seen, ran: result.steps.map(({ id, status }) => `${id} ${status}`) };
  }
  const FIRST = ["extractor succeeded", "coder succeeded"];

  it("runs the last step", async () => {
    expect(await run({})).toMatchObject({
      output: { text: "ok" },
      ran: [...FIRST, "reviewer succeeded"],
      stoppedEarly: false,
      seen: ["Codes: R07.9"],
    });
  });

  it("skips it", async () => {
    expect(await run({ codes: "" })).toMatchObject({
      output: { id: "coder", text: "" },
      ran: FIRST,
      stoppedEarly: false,
      seen: [],
    });
  });

  it("succeeds on its retry", async () => {
    expect(await run({ failures: 1 })).toMatchObject({
      output: { text: "ok" },
      stoppedEarly: false,
      seen: ["Codes: R07.9", "Codes: R07.9"],
    });
  });

  it("fails for good", async () => {
    expect(await run({ failures: 2 })).toMatchObject({
      output: { id: "reviewer", status: "failed" },
      ran: [...FIRST, "reviewer failed"],
      stoppedEarly: true,
    });
  });
});

it("gives callbacks the previous result, the input and the earlier steps", async () => {
  const seen = [];
  const look = (previous, { input, steps }) =>
    seen.push([
      previous.id,
      previous.text,
      input,
      Object.values(steps).map(({ id, text }) => `${id}=${text}`),
    ]) > 0;
  await workflow([
    { agent: parallel([named("a", () => "A"), named("b", () => "B")]), when: look },
    { value: "1", when: look },
  ]).run("in");
  expect(seen).toEqual([
    ["input", "in", "in", []],
    ["parallel", "A\nB", "in", ['parallel={"a":"A","b":"B"}', "a=A", "b=B"]],
  ]);
});

describe("parallel()", () => {
  const [good, bad] = [named("good", (n) => n + 1), named("bad", failing())];

  it("runs alone, gives null for a failure, and fails only if all do", async () => {
    expect(await parallel([good, bad, good]).run(1)).toMatchObject({
      status: "succeeded",
      output: { value: { good: 2, bad: null, good_2: 2 }, text: "2\n2" },
    });
    expect((await parallel([bad, bad]).run(1)).error.message).toContain("2 of 2 steps failed");
    expect((await parallel([good, bad], { errorPolicy: "fail_fast" }).run(1)).error).toMatchObject({
      step: "parallel/bad",
    });
  });

  it("is retried as a group, repeating only what failed", async () => {
    let tries = 0;
    const { runtime, calls } = local({ flaky: () => (++tries === 1 ? failing()() : "fine") });
    const group = parallel(["echo", "flaky"], { errorPolicy: "fail_fast" });
    const result = await runtime.run(workflow([{ agent: group, retries: 1, retryDelay: 0 }, "echo"]), "x");
    expect([result.output.value, calls.sort()]).toEqual([
      { echo: "x", flaky: "fine" },
      ["echo_2", "parallel/echo", "parallel/flaky", "parallel/flaky"],
    ]);
  });

  it("keeps to maxConcurrency", async () => {
    let [now, most] = [0, 0];
    const slow = named("slow", async () => {
      most = Math.max(most, ++now);
      await vi.waitUntil(() => most > 1, { interval: 1, timeout: 30_000 });
      await new Promise((resolve) => setTimeout(resolve, 20));
      return now--;
    });
    await parallel(Array(6).fill(slow), { maxConcurrency: 2 }).run();
    expect(most).toBe(2);
  });

  it("is a step of a WorkflowBuilder too, beside tools and workflows", async () => {
    const double = defineTool({ name: "double" }, ({ good }) => good * 2);
    const built = new WorkflowBuilder("w")
      .then(parallel([good]), { id: "both" })
      .then(double)
      .then(workflow([good], { name: "inner" }))
      .build();
    expect((await built.run(1)).steps.map(({ id, value }) => [id, value])).toEqual([
      ["both", { good: 2 }],
      ["double", 4],
      ["inner", 5],
    ]);
  });
});

describe("pipeline()", () => {
  it("takes plain declarations and checked ones, nested, and registers a workflow", async () => {
    const { runtime, workflows, tools } = local({
      a: ({ text }) => `a ${text}`,
      b: ({ text }) => `b ${text}`,
    });
    tool(
      {
        name: "demo.echo",
        inputSchema: { type: "object", properties: { text: { type: "string" } } },
        registry: tools,
      },
      ({ text }) => ({ text }),
    );
    const steps = [
      { tool: "demo.echo" },
      pipelineStep({ parallel: [pipelineStep({ agent: "a" }), { parallel: [{ agent: "b" }] }] }),
    ];
    pipeline({ name: "demo.report", description: "A report", steps, registry: workflows });
    expect((await runtime.run("demo.report", { text: "t" })).output).toMatchObject({
      value: { a: "a t", parallel_2: { b: "b t" } },
      text: "a t\nb t",
    });
  });

  it.each([
    [() => pipeline({ name: "my_report", steps: [{ tool: "t" }] }), "may not hold underscores"],
    [() => pipelineStep({ tool: "t", agent: "a" }), "but has agent and tool"],
    [() => pipelineStep({ paralel: [] }), 'Did you mean "parallel"?'],
    [() => pipelineStep({ parallel: [] }), "one or more steps"],
    [() => pipelineStep({ foreach: "x" }), "needs steps"],
    [() => pipelineStep({ value: "1", retries: 2 }), 'retries does nothing on a step of the kind "value"'],
    [() => pipelineStep({ route: {} }), "one or more tags"],
    [() => pipelineStep({ agent: "a", fallback: { approval: "?" } }), "but has approval"],
    [() => workflow([{ agent: "a", condition: "x" }]), 'written as "when"'],
    [() => workflow([() => 1]), "agent must be a name or an agent"],
  ])("refuses wrong use: %#", (define, message) => {
    expect(define).toThrow(message);
  });
});
