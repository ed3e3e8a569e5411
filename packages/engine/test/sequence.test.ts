import { describe, expect, it } from "vitest";
import * as z from "zod";
import {
  agent,
  defineProvider,
  registerProvider,
  registerWorkflow,
  setDefaultRuntime,
  UnsafeExpressionError,
  WorkflowBuilder,
} from "../src/index.js";
import { failing, local } from "./local.js";

const flow = (...steps) =>
  steps
    .reduce((builder, [name, options]) => builder.then(name, options), new WorkflowBuilder("demo"))
    .build();

describe("a sequence", () => {
  it("gives each step the value of the one before, and reports them in order", async () => {
    const { runtime, workflows } = local({ shout: (text) => text.toUpperCase(), wrap: (text) => ({ text }) });
    registerWorkflow(flow(["shout"], ["wrap"], ["echo"], ["echo"]), workflows);
    const result = await runtime.run("demo", "hi");
    expect(result).toMatchObject({
      status: "succeeded",
      skipped: [],
      stoppedEarly: false,
      cost: { usd: 0, unpriced: 0 },
    });
    expect(result.steps.map(({ id }) => id)).toEqual(["shout", "wrap", "echo", "echo_2"]);
    expect(result.output).toEqual({
      id: "echo_2",
      status: "succeeded",
      value: { text: "HI" },
      text: '{"text":"HI"}',
    });
  });

  it("passes a skipped step's input on, and shows the skip to later expressions", async () => {
    const { runtime } = local({ first: () => "kept", never: failing() });
    const result = await runtime.run(
      flow(
        ["first"],
        ["never", { condition: "len(output) > 40" }],
        ["echo", { inputMap: { got: "output", was: "[steps.never.status, steps.never.output]" } }],
      ),
    );
    expect(result.output.value).toEqual({ got: "kept", was: ["skipped", null] });
    expect(result.skipped).toEqual([{ id: "never", reason: "len(output) > 40 is false" }]);
    expect(result.steps.map(({ id }) => id)).toEqual(["first", "echo"]);
  });

  it.each([["[]"], ["{}"], ["''"], ["0"], ["None"]])(
    "takes the condition %s as false, as Python does",
    async (condition) => {
      const result = await local().runtime.run(flow(["echo", { condition }]), "in");
      expect(result).toMatchObject({
        status: "succeeded",
        steps: [],
        output: { status: "skipped", value: "in" },
      });
    },
  );

  it("returns a failure, and starts nothing after it", async () => {
    const { runtime, calls } = local({ bad: failing("no luck") });
    const result = await runtime.run(flow(["echo"], ["bad"], ["echo"]), "x");
    expect(result).toMatchObject({
      status: "failed",
      stoppedEarly: true,
      output: { id: "bad", error: { message: "no luck" } },
    });
    expect(calls).toEqual(["echo", "bad"]);
  });

  it("fails a step whose condition fails, and does not skip it", async () => {
    const { runtime } = local({ first: () => ({ a: 1 }) });
    const result = await runtime.run(flow(["first"], ["echo", { condition: "output.score > 1" }]));
    expect(result).toMatchObject({
      status: "failed",
      skipped: [],
      error: { message: expect.stringContaining("score") },
    });
  });

  it("runs the condition, then the transform once, then each attempt", async () => {
    const order = [];
    const { runtime } = local({
      flaky: (input) => {
        if (order.push(`try ${input}`) < 5) throw new Error("again");
        return "done";
      },
    });
    const options = {
      condition: () => order.push("condition"),
      transform: (v) => `${v}${order.push("transform")}`,
      retries: 2,
      retryDelay: 0,
    };
    expect((await runtime.run(flow(["flaky", options]), "v")).output.value).toBe("done");
    expect(order).toEqual(["condition", "transform", "try v2", "try v2", "try v2"]);
  });

  it("turns to the fallback after the retries, with the step's mapping or its own", async () => {
    const { runtime, calls } = local({ bad: failing("first"), worse: failing("second") });
    const step = { inputMap: { a: "topic" }, retries: 1, retryDelay: 0 };
    const run = (fallback) => runtime.run(flow(["bad", { ...step, fallback }]), { topic: "t" });
    expect((await run("echo")).output.value).toEqual({ a: "t" });
    expect(calls).toHaveLength(3);
    expect((await run({ agent: "echo", with: { b: "${{ topic }}!" } })).output.value).toEqual({ b: "t!" });
    expect((await run("worse")).error.message).toBe("first\nThe fallback worse failed too: second");
  });

  it("computes the workflow's output expression", async () => {
    const { runtime } = local({ one: () => 1, two: () => 2 });
    const built = new WorkflowBuilder("w")
      .then("one")
      .then("two")
      .output('{"sum": steps.one.output + output}')
      .build();
    expect((await runtime.run(built)).output.value).toEqual({ sum: 3 });
  });

  it("holds the input to the workflow's schema", async () => {
    const schema = z.strictObject({ count: z.int().min(1), tone: z.string().default("warm") });
    const built = new WorkflowBuilder("w").inputSchema(schema).then("echo").build();
    const { runtime } = local();
    expect((await runtime.run(built, { count: "3" })).output.value).toEqual({ count: 3, tone: "warm" });
    await expect(runtime.run(built, { count: 0 })).rejects.toThrow('Input "count"');
    await expect(runtime.run(built, {})).rejects.toThrow('needs the input "count"');
    await expect(runtime.run(built, { count: 1, tonne: "x" })).rejects.toThrow('Did you mean "tone"?');
  });

  it("keeps one step from changing another's value", async () => {
    const { runtime } = local({ make: () => ({ list: [2, 1] }), sort: (input) => input.list.sort() });
    const { steps } = await runtime.run(flow(["make"], ["sort"]));
    expect(steps.map(({ value }) => value)).toEqual([{ list: [2, 1] }, [1, 2]]);
  });

  it.each([
    [new Map([[1, 2]]), "a value of type Map"],
    [{ n: Number.NaN }, "NaN"],
    [Buffer.from("x"), "a value of type Buffer"],
  ])("refuses a value that a resume could not give back: %o", async (value, message) => {
    const result = await local({ odd: () => value }).runtime.run(flow(["odd"]));
    expect(result.error.message).toContain(message);
  });

  it("goes on when a listener throws", async () => {
    const warned = new Promise((resolve) => process.once("warning", resolve));
    expect((await local().runtime.run(flow(["echo"]), "x", { onEvent: failing("listener") })).status).toBe(
      "succeeded",
    );
    expect((await warned).message).toContain("listener");
  });

  it("runs 10,000 steps", async () => {
    const steps = Array.from({ length: 10_000 }, () => ["add"]);
    expect((await local({ add: (n) => n + 1 }).runtime.run(flow(...steps), 0)).output.value).toBe(10_000);
  });
});

describe("names in expressions", () => {
  const { runtime } = local({ make: () => ({ same: 1, differs: "output", own: "o" }) });
  const input = { same: 1, differs: "input", topic: "t" };
  const read = (options) => runtime.run(flow(["make"], ["echo", options]), input);

  it("finds a bare name in the output or the input", async () => {
    expect((await read({ inputMap: { all: "[own, topic, same, input.differs]" } })).output.value.all).toEqual(
      ["o", "t", 1, "input"],
    );
  });

  it("refuses a name that is in both with different values, or in neither", async () => {
    expect((await read({ inputMap: { a: "differs" } })).error.message).toContain(
      "Write input.differs or output.differs",
    );
    expect((await read({ inputMap: { a: "topik" } })).error.message).toContain('Did you mean "topic"?');
  });

  it("lets an expression test for a name that is not there", async () => {
    const result = await runtime.run(
      flow(["echo", { inputMap: { a: "tone if 'tone' in input else 'plain'" } }]),
      {},
    );
    expect(result.output.value).toEqual({ a: "plain" });
  });

  it("keeps the type of a whole template, writes JSON inside text, and expands nothing twice", async () => {
    const mapping = {
      whole: "${{ list }}",
      text: "a ${{ list }} ${{ trap }}",
      nested: [{ n: "${{ list[0] }}" }],
      plain: 3,
    };
    const result = await runtime.run(flow(["echo", { with: mapping }]), {
      list: [1, "b"],
      trap: "${{ list }}",
    });
    expect(result.output.value).toEqual({
      whole: [1, "b"],
      text: 'a [1,"b"] ${{ list }}',
      nested: [{ n: 1 }],
      plain: 3,
    });
  });
});

describe("WorkflowBuilder", () => {
  it("rejects when it is awaited", async () => {
    await expect((async () => new WorkflowBuilder("w").then("echo"))()).rejects.toThrow("Call .build()");
    expect(() => registerWorkflow(new WorkflowBuilder("w").then("echo"))).toThrow("call .build()");
  });

  it("refuses an unsafe expression, a misspelt option and a repeated id", () => {
    expect(() => flow(["a", { condition: "__import__('os')" }])).toThrow(UnsafeExpressionError);
    expect(() => flow(["a", { input_map: {} }])).toThrow('Did you mean "inputMap"?');
    expect(() => flow(["a", { id: "x" }], ["b", { id: "x" }])).toThrow("another step has this id");
    expect(() => flow(["a", { inputMap: { p: "x" }, with: { p: 1 } }])).toThrow("both input_map and with");
  });

  it("names steps after their targets", () => {
    const { steps } = flow(["acme/flux-1.1-pro:abc"], ["a"], ["b", { id: "a" }], ["deployments/acme/mine"]);
    expect(steps.map(({ id }) => id)).toEqual(["flux_1_1_pro", "a_2", "a", "mine"]);
  });

  it("runs on the registered providers, or on the default runtime once one is set", async () => {
    registerProvider(
      defineProvider({ name: "mine", run: ({ model, input }) => `${model}: ${input.prompt}` }),
    );
    agent({ name: "local-model", provider: "mine" });
    const built = flow(["local-model"]);
    expect((await built.run("hi")).output.text).toBe("local-model: hi");
    setDefaultRuntime(local({ "local-model": () => "other" }).runtime);
    expect((await built.run("hi")).output.text).toBe("other");
    setDefaultRuntime(undefined);
  });
});
