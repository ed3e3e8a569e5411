import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { toMermaid, workflow } from "@replicate-agent/engine";
import { textModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { batchWorld, echo } from "../batch/support.js";
import { world } from "../support/world.js";

/** A critic that gives these scores in turn. */
const critic = (...scores) =>
  textModel("acme/judge", { reply: (_, { index }) => JSON.stringify({ score: scores[index] }) });

const desk = (maxVisits = 12, threshold = 0.8) => `
    steps:
      - id: desk
        max_visits: ${maxVisits}
        states:
          draft:
            steps: [{ id: drafter, agent: acme/echo, with: { prompt: "draft \${{ topic }} \${{ steps.critic.output or '' }}" }, estimated_cost: 1 }]
            next: review
          review:
            steps: [{ id: critic, agent: acme/judge, estimated_cost: 1, output_schema: { type: object, properties: { score: { type: number } } } }]
            next:
              - { to: draft, condition: output.score < 0.5 }
              - { to: polish, condition: output.score < ${threshold} }
          polish:
            steps: [{ id: editor, agent: acme/echo, with: { prompt: "polish \${{ steps.drafter.output }}" }, estimated_cost: 1 }]
            next: review
    output: '[output.score, steps.editor.output]'`;

async function deskWorld(steps, ...scores) {
  const made = await batchWorld(steps, { models: [echo("acme/echo"), critic(...scores)] });
  const edit = async (edited) => {
    writeFileSync(join(made.dir, "demo.yaml"), `workflows:\n  - name: demo\n${edited}`);
    await made.load("demo.yaml");
  };
  const started = () => made.events.filter(({ type }) => type === "step.started").map(({ step }) => step);
  return {
    ...made,
    edit,
    started,
    run: (options = {}) => made.runtime.run("demo", { topic: "tea" }, { onEvent: made.onEvent, ...options }),
  };
}

describe("states", () => {
  it("takes the first transition that holds, ends when none does, and shows each step's latest visit", async () => {
    const { run, started, inputs, notices } = await deskWorld(desk(), 0.2, 0.6, 0.9);
    const { output } = await run();
    expect(started()).toEqual([
      "desk",
      "desk[0]/drafter",
      "desk[0]/critic",
      "desk[1]/drafter",
      "desk[1]/critic",
      "desk[0]/editor",
      "desk[2]/critic",
    ]);
    expect(inputs()[2].prompt).toContain("0.2");
    expect(inputs()[5].prompt).toContain(output.value[1]);
    expect(output.value).toEqual([0.9, `polish ${inputs()[2].prompt}..`]);
    expect(notices()).toEqual([]);
  });

  it("gives None for a step whose state was never visited", async () => {
    const { run } = await deskWorld(desk(), 0.9);
    expect((await run()).output.value).toEqual([0.9, null]);
  });

  it("fails at max_visits, and a resume with more buys nothing again", async () => {
    const { run, edit, open, standIn } = await deskWorld(desk(3), 0.2, 0.6, 0.9);
    const { id, error } = await run();
    expect(error).toMatchObject({
      code: "max_visits",
      message: expect.stringContaining('3 visits, and was about to visit "review"'),
    });
    expect([(await open().resume(id)).status, standIn.predictions.length]).toEqual(["failed", 3]);
    await edit(desk(6));
    expect([(await open().resume(id)).status, standIn.predictions.length]).toEqual(["succeeded", 6]);
  });

  it("buys nothing again when a state is inserted before the others", async () => {
    const { run, edit, open, standIn } = await deskWorld(desk(), 0.2, 0.6, 0.9);
    const { id, output } = await run();
    await edit(
      desk().replace("states:\n", 'states:\n          plan: { steps: [{ value: "1" }], next: draft }\n'),
    );
    expect([(await open().resume(id)).output.value, standIn.predictions.length]).toEqual([output.value, 6]);
  });

  it("does not try again a failure that it went on from, when it is resumed with more visits", async () => {
    const { runtime, agent } = await world();
    let tries = 0;
    agent({ name: "flaky", handler: () => (++tries === 1 ? Promise.reject(new Error("down")) : "up") });
    agent({ name: "fine", handler: () => "fine" });
    const states = {
      a: { steps: [{ parallel: ["flaky", "fine"], errorPolicy: "collect_errors" }], next: "b" },
      b: { steps: [{ value: "output" }] },
    };
    const { id } = await runtime.run(workflow([{ states, maxVisits: 1 }]));
    const { output } = await runtime.resume(id, { workflow: workflow([{ states }]) });
    expect([output.value, tries]).toEqual([{ flaky: null, fine: "fine" }, 1]);
  });

  it("pauses at its budget, and goes on from there", async () => {
    const { run, open, standIn } = await deskWorld(desk(), 0.2, 0.6, 0.9);
    const paused = await run({ budget: 4 });
    expect([paused.error.code, paused.cost.usd]).toEqual(["over_budget", 4]);
    expect([(await open().resume(paused.id, { budget: 6 })).status, standIn.predictions.length]).toEqual([
      "succeeded",
      6,
    ]);
  });

  it("takes the same way on a resume, though a condition that is a function would now choose another", async () => {
    const { runtime, agent } = await world();
    let [tested, visits] = [0, 0];
    agent({ name: "count", handler: () => ++visits });
    const again = workflow([
      {
        states: {
          only: {
            steps: [{ agent: "count", when: () => true }],
            next: [{ to: "only", condition: () => tested++ < 2 }],
          },
        },
      },
      { approval: "Fine?" },
    ]);
    const { id } = await runtime.run(again);
    expect([(await runtime.approve(id, { workflow: again })).output.value, visits]).toEqual([3, 3]);
  });

  it("tests each transition for itself, though their functions come from one factory", async () => {
    const { runtime } = await world();
    const below = (limit) => (score) => score < limit;
    const review = {
      steps: [{ value: "0.6" }],
      next: [
        { to: "draft", condition: below(0.5) },
        { to: "polish", condition: below(0.8) },
      ],
    };
    const states = {
      review,
      draft: { steps: [{ value: "'drafted'" }] },
      polish: { steps: [{ value: "'polished'" }] },
    };
    expect((await runtime.run(workflow([{ states }]))).output.value).toBe("polished");
  });

  it("is forecast as open-ended, as free when nothing has changed, and is redone from the step that is named", async () => {
    const { pass, edit } = await deskWorld(desk(), 0.6, 0.85, 0.95, 0.95);
    const rows = [{ topic: "tea" }];
    expect(await pass(rows)).toMatchObject({ forecast: { usd: 2, openEnded: true }, cost: { usd: 4 } });
    await edit(desk(20));
    expect(await pass(rows)).toMatchObject({ forecast: { rows: 0, usd: 0, openEnded: false }, bought: [] });
    await edit(desk(20, 0.9));
    expect(await pass(rows)).toMatchObject({
      forecast: { rows: 1, usd: 2, openEnded: true },
      bought: [{}, {}],
    });
    const { bought } = await pass(rows, { redo: "critic" });
    expect(bought.map(({ model }) => model)).toEqual(["acme/judge"]);
  });

  it("is drawn with a box for each state and an arrow for each transition", async () => {
    const { workflows } = await deskWorld(desk());
    const drawing = toMermaid(workflows.require("demo"));
    const node = (label) => new RegExp(`(n\\d+)\\["${label}`).exec(drawing)[1];
    expect(drawing.match(/subgraph n\d+\["(.*)"\]/g).map((line) => line.split('"')[1])).toEqual([
      "desk, up to 12 visits",
      "draft",
      "review",
      "polish",
    ]);
    expect(drawing).toContain(`${node("critic")} -.->|"if output.score #60; 0.5"| ${node("drafter")}`);
    expect(drawing).toContain(`${node("editor")} -.-> ${node("critic")}`);
  });
});

describe("the check of states", () => {
  const WRITE = "steps: [{ agent: acme/writer }]";
  const check = async (states, more = "") => {
    const { runtime } = await batchWorld(
      `    steps:\n      - ${more}states:\n${states.map((state) => `          ${state}\n`).join("")}`,
    );
    return runtime.check("demo", { input: { prompt: "x" } });
  };

  it.each([
    [
      [`a: { ${WRITE}, next: reveiw }`, `review: { ${WRITE} }`],
      /demo.yaml:5: .*"reveiw", which is no state. Did you mean "review"/,
    ],
    [[`a: { ${WRITE} }`, `2: { ${WRITE} }`], /demo.yaml:6: .*must start with a letter/],
    [
      [`a: { ${WRITE}, next: { to: a } }`],
      /demo.yaml:5: "next" must be a string, or a list of one or more transitions/,
    ],
    [["a: { next: a }"], /demo.yaml:5: "steps" is required/],
    [[`a: { ${WRITE}, nxt: a }`], /Unknown key "nxt". Did you mean "next"/],
    [[`a: { ${WRITE}, next: [{ to: a, when: x }] }`], /Unknown key "when"/],
    [[`a: { ${WRITE}, next: [{ to: a, condition: "1 +" }] }`], /demo.yaml:5: step "states"/],
    [
      [`a: { ${WRITE}, next: [{ to: a, condition: steps.nobody.output }] }`],
      /demo.yaml:5: .*No step "nobody"/,
    ],
    [
      [`a: { ${WRITE}, next: b }`, "b: { steps: [{ agent: acme/writer, with: { promt: x } }] }"],
      /demo.yaml:6: .*promt/,
    ],
    [
      ["a: { steps: [{ id: x, value: '1' }], next: b }", "b: { steps: [{ id: x, value: '2' }] }"],
      /another step has this id/,
    ],
    [
      ['a: { steps: [{ id: x, agent: acme/writer, with: { prompt: "Fix ${{ steps.x.output }}" } }] }'],
      /demo.yaml:5: .*is None/,
    ],
  ])("refuses %j", async (states, message) => {
    await expect(check(states)).rejects.toThrow(message);
  });

  it("refuses max_visits on another kind of step, and a step with no states", () => {
    expect(() => workflow([{ value: "1", maxVisits: 2 }])).toThrow(
      'maxVisits does nothing on a step of the kind "value"',
    );
    expect(() => workflow([{ states: {} }])).toThrow("at least one state");
  });

  it("warns of a state that nothing leads to, and of states that never end", async () => {
    const { warnings } = await check([`a: { ${WRITE}, next: a }`, "b: { steps: [{ value: '1' }] }"]);
    expect(warnings).toEqual([
      expect.stringContaining('Nothing leads to the state "b"'),
      expect.stringContaining("will fail when it reaches max_visits"),
    ]);
  });
});
