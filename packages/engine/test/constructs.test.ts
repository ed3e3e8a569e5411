import { describe, expect, it } from "vitest";
import { AgentWorkflow, pipeline, showRun, toMermaid, WorkflowBuilder } from "../src/index.js";
import { failing, local } from "./local.js";

/** Registers a workflow of these steps as `demo`, and gives a way to run it. */
function setUp(steps, handlers = {}, header = {}) {
  const context = local(handlers);
  const events = [];
  const built = pipeline({ name: "demo", steps, registry: context.workflows, ...header });
  const run = (input, options = {}) =>
    context.runtime.run("demo", input, { onEvent: (event) => events.push(event), ...options });
  const notices = () => events.filter(({ type }) => type === "notice").map(({ message }) => message);
  return { ...context, built, run, notices };
}

describe("foreach", () => {
  it("keeps the order, and gives each item its index and the steps outside", async () => {
    const late = (n) => new Promise((resolve) => setTimeout(resolve, n, n));
    const { run } = setUp(
      [
        { id: "base", value: "100" },
        { foreach: "list", steps: ["late", { value: "steps.base.output + output + index * item" }] },
      ],
      { late },
    );
    expect((await run({ list: [9, 1, 5] })).output.value).toEqual([109, 102, 115]);
    expect((await run({ list: [] })).output).toMatchObject({ status: "succeeded", value: [] });
    await expect(run({ list: "abc" })).rejects.toThrow("foreach needs a list, but list is text");
    await expect(run({ list: Array(100_001).fill(0) })).rejects.toThrow("the limit is 100000");
  });

  it("finishes the other items before it fails, and a resume calls only those that failed", async () => {
    let broken = true;
    const { run, runtime, calls } = setUp(
      [{ foreach: "range(200)", steps: ["first", "echo"], maxConcurrency: 7 }],
      { first: (n) => (broken && n % 100 === 3 ? failing("bad row")() : n) },
    );
    const { id, error } = await run();
    expect([error.message, calls.splice(0).length]).toEqual([
      "2 of 200 items failed. The first was foreach[3]/first: bad row",
      398,
    ]);
    broken = false;
    expect((await runtime.resume(id)).output.value).toEqual(Array.from({ length: 200 }, (_, n) => n));
    expect(calls.sort()).toEqual([
      "foreach[103]/echo",
      "foreach[103]/first",
      "foreach[3]/echo",
      "foreach[3]/first",
    ]);
  });

  it("lets a collected failure stand while the run is unfinished, and tries it again if a succeeded run is resumed", async () => {
    const state = { item: true, last: true };
    const { run, runtime, calls, notices } = setUp(
      [{ foreach: "[1, 2]", errorPolicy: "collect_errors", steps: ["item"] }, "echo", "last"],
      {
        item: (n) => (state.item && n === 2 ? failing()() : n),
        last: (list) => (state.last ? failing()() : list),
      },
    );
    const { id } = await run();
    expect(notices()).toEqual([expect.stringContaining("1 of 2 items failed, and give None")]);
    Object.assign(state, { item: false, last: false });
    calls.length = 0;
    expect([(await runtime.resume(id)).output.value, calls.splice(0)]).toEqual([[1, null], ["last"]]);
    expect([(await runtime.resume(id)).output.value, calls]).toEqual([
      [1, 2],
      ["foreach[1]/item", "echo", "last"],
    ]);
  });
});

describe("loop", () => {
  const critique = (scores, loop) =>
    setUp(
      [
        {
          loop: {
            steps: [
              {
                agent: "drafter",
                with: {
                  prompt:
                    "${{ topic }} ${{ iteration }} ${{ steps.critic.output.advice if iteration else '' }}",
                },
              },
              "critic",
            ],
            ...loop,
          },
        },
        { value: "[steps.drafter.output, output.score]" },
      ],
      {
        drafter: ({ prompt }) => prompt.trim(),
        critic: (draft) => ({ score: scores[draft.split(" ")[1]], advice: `advice${draft.split(" ")[1]}` }),
      },
    );

  it("ends when the condition holds, each round having seen the one before", async () => {
    const { run, calls, notices } = critique([0.1, 0.9, 1], { until: "steps.critic.output.score >= 0.8" });
    expect([(await run({ topic: "t" })).output.value, calls.length, notices()]).toEqual([
      ["t 1 advice0", 0.9],
      4,
      [],
    ]);
  });

  it("goes on at its limit and says so, with the best round", async () => {
    const { run, notices } = critique([0.1, 0.6, 0.2, 1], {
      until: "score >= 0.8",
      best: "score",
      maxIterations: 3,
    });
    expect((await run({ topic: "t" })).output.value).toEqual(["t 1 advice0", 0.6]);
    expect(notices()).toEqual(["loop reached its limit of 3 rounds with score >= 0.8 still false."]);
  });

  it("fails, and takes no score for zero, when best is not a number", async () => {
    expect((await critique([null], { best: "score" }).run({ topic: "t" })).error.message).toContain(
      "best needs a number",
    );
  });

  it("finds a missing input and an unknown step at the check", async () => {
    const { run, runtime, calls } = critique([], {});
    await expect(run({})).rejects.toThrow('"topic" is not a key');
    await expect(critique([], { until: "steps.critc.output" }).run({ topic: "t" })).rejects.toThrow(
      'Did you mean "critic"?',
    );
    expect([(await runtime.check("demo")).inputSchema.required, calls]).toEqual([["topic"], []]);
  });
});

describe("approval", () => {
  const perItem = () =>
    setUp([{ foreach: "['a', 'b', 'c']", steps: [{ approval: "Go on with ${{ item }}?" }, "echo"] }]);

  it("holds only its own branch, and lets only the approved item go on", async () => {
    const { run, runtime, calls } = perItem();
    const { id, status, approvals } = await run();
    expect([status, approvals.map(({ step, message }) => `${step} ${message}`)]).toEqual([
      "paused",
      [
        "foreach[0]/approval Go on with a?",
        "foreach[1]/approval Go on with b?",
        "foreach[2]/approval Go on with c?",
      ],
    ]);
    await expect(runtime.approve(id)).rejects.toThrow("Several steps are waiting");
    await expect(runtime.approve(id, { step: "nope" })).rejects.toThrow("is not waiting");
    expect([(await runtime.approve(id, { step: "foreach[1]/approval" })).status, calls]).toEqual([
      "paused",
      ["foreach[1]/echo"],
    ]);
    expect([
      (await runtime.resume(id)).approvals.length,
      (await showRun(runtime.store, id)).approvals.length,
    ]).toEqual([2, 2]);
  });

  it("keeps a rejection until that step is approved by name", async () => {
    const { run, runtime } = perItem();
    const { id } = await run();
    expect((await runtime.reject(id, { step: "foreach[0]/approval" })).status).toBe("paused");
    await runtime.approve(id, { step: "foreach[1]/approval" });
    expect(await runtime.approve(id)).toMatchObject({
      status: "failed",
      error: { code: "rejected_by_person" },
    });
    await expect(runtime.approve(id)).rejects.toThrow("is not waiting for approval");
    expect((await runtime.approve(id, { step: "foreach[0]/approval" })).output.value).toEqual([
      "a",
      "b",
      "c",
    ]);
  });

  it("gives the item that is picked, counted from 1", async () => {
    const { run, runtime } = setUp([{ approval: "Which?", choose: "options" }]);
    const { id } = await run({ options: ["x", "y"] });
    for (const pick of [undefined, 0, 3])
      await expect(runtime.approve(id, { pick })).rejects.toThrow("a pick from 1 to 2");
    expect((await runtime.approve(id, { pick: 2 })).output.value).toBe("y");
    expect(
      (
        await run(
          { options: ["x", "y"] },
          { onApproval: ({ choices }) => ({ approved: true, pick: choices.indexOf("x") + 1 }) },
        )
      ).output.value,
    ).toBe("x");
  });

  it("asks again if what was shown has changed", async () => {
    const { runtime } = local();
    const build = (value) => new WorkflowBuilder("w").then({ value }).then({ approval: "Fine?" }).build();
    const { id } = await runtime.run(build("'one'"));
    expect((await runtime.approve(id, { workflow: build("'two'") })).status).toBe("paused");
  });

  it("lets the other branches of a DAG finish", async () => {
    const { runtime, calls } = local();
    const dag = new AgentWorkflow({ name: "w" }).addAgent("ask", { approval: "?" });
    for (const id of ["held", "a", "b"]) dag.addAgent(id, { agent: "echo" });
    dag.addEdge({ from: "ask", to: "held" }).addEdge({ from: "a", to: "b" });
    expect([(await runtime.run(dag)).status, calls]).toEqual(["paused", ["a", "b"]]);
  });
});

describe("a workflow as a step", () => {
  it("gets its own input, checked by its schema, and gives its output", async () => {
    const { run, workflows } = setUp([
      { foreach: "['a', 'b']", steps: [{ workflow: "inner" }] },
      { workflow: "inner", inputMap: { word: "output[0]" }, with: { times: 1 } },
    ]);
    const inputSchema = {
      type: "object",
      required: ["word"],
      properties: { word: { type: "string" }, times: { type: "integer", default: 2 } },
    };
    pipeline({
      name: "inner",
      inputSchema,
      steps: [{ id: "foreach", value: "word * times" }],
      output: "output + '!'",
      registry: workflows,
    });
    expect((await run()).steps.map(({ value }) => value)).toEqual([["aa!", "bb!"], "aa!!"]);
  });

  it("is checked before anything runs, and may not call itself", async () => {
    const { run, workflows, calls } = setUp(["echo", { workflow: "inner", inputMap: { topic: "1" } }]);
    pipeline({ name: "inner", steps: [{ value: "topik" }], registry: workflows });
    await expect(run()).rejects.toThrow('Did you mean "topic"?');
    pipeline({
      name: "inner",
      steps: [{ loop: { steps: [{ agent: "echo", fallback: { workflow: "demo" } }] } }],
      registry: workflows,
    });
    await expect(run()).rejects.toThrow("cannot call itself: demo -> inner -> demo");
    expect(calls).toEqual([]);
  });
});

it("does not repeat a group's steps on a resume because its transform reads the clock", async () => {
  const { run, runtime, calls } = setUp([
    { parallel: ["echo"], transform: () => performance.now() },
    { approval: "?" },
  ]);
  await runtime.approve((await run()).id);
  expect(calls).toEqual(["parallel/echo"]);
});

it("does not show the steps of an earlier pass as part of the latest", async () => {
  const { runtime } = local({ outer: (input, { callAgent }) => callAgent("echo", input) });
  const over = (list) => new WorkflowBuilder("w").then({ foreach: list, steps: ["outer"] }).build();
  const { id } = await runtime.run(over("[1, 2]"));
  await runtime.resume(id, { workflow: over("[2]") });
  const shown = (await showRun(runtime.store, id)).steps.filter(({ status }) => status === "succeeded");
  expect(shown.map(({ id: path }) => path.split("#")[0]).sort()).toEqual([
    "foreach",
    "foreach[1]/outer",
    "foreach[1]/outer/echo",
  ]);
});

it("stays with a group's fallback on a resume", async () => {
  const { run, runtime, calls } = setUp(
    [{ parallel: ["bad"], fallback: { value: "'plain'" } }, { approval: "?" }],
    { bad: failing() },
  );
  expect([(await runtime.approve((await run()).id)).output.value, calls]).toEqual([
    "plain",
    ["parallel/bad"],
  ]);
});

it("shows a parallel group's steps to later ones, but not a foreach's", async () => {
  const later = (group) => setUp([group, { value: "[steps.a.output, steps.b.status]" }]).run(5);
  const steps = [
    { id: "a", agent: "echo" },
    { id: "b", agent: "echo", condition: () => false },
  ];
  expect((await later({ parallel: steps })).output.value).toEqual([5, "skipped"]);
  await expect(later({ foreach: "[1]", steps })).rejects.toThrow('No step "a" comes before');
});

it("draws groups as subgraphs", () => {
  const { built } = setUp([{ loop: { steps: ["a", "b"], until: "ok" } }, { approval: "?" }]);
  expect(toMermaid(built).split("\n")).toEqual([
    "flowchart TD",
    '  subgraph n0["loop, up to 3 rounds until ok"]',
    '    n1["a"]',
    '    n2["b"]',
    "    n1 --> n2",
    '    n2 -.->|"again"| n1',
    "  end",
    '  n3{{"approval"}}',
    "  n0 --> n3",
  ]);
});
