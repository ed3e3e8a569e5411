import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { toMermaid, workflow } from "@replicate-agent/engine";
import { imageModel, textModel } from "@replicate-agent/testing";
import { describe, expect, it } from "vitest";
import { batchWorld } from "../batch/support.js";

/** A model whose reply shows which model was asked what. */
const signed = (name) => textModel(`acme/${name}`, { reply: ({ prompt }) => `${name}: ${prompt}` });
const counting = textModel("acme/counter", { reply: (_, { index }) => `answer ${index}` });
const broken = textModel("acme/broken", { reply: () => Promise.reject(new Error("out of ink")) });
const MODELS = [signed("a"), signed("b"), signed("c"), counting, broken, imageModel("acme/painter")];

const SAY = {
  id: "say",
  agent: "${{ matrix.model }}",
  with: { prompt: "${{ topic }}, ${{ matrix.style }}" },
  estimated_cost: 1,
};
const trial = (models, style, more = {}) => ({
  id: "trial",
  matrix: { model: models.map((name) => (name.includes("/") ? name : `acme/${name}`)), style },
  steps: [SAY],
  ...more,
});

async function matrixWorld(...steps) {
  const made = await batchWorld("    steps: [{ value: '1' }]", { models: MODELS });
  const define = async (edited, agents = []) => {
    const text = JSON.stringify({ agents, workflows: [{ name: "demo", steps: edited }] }, null, 1);
    writeFileSync(join(made.dir, "demo.yaml"), text);
    await made.load("demo.yaml");
  };
  if (steps.length > 0) await define(steps);

  let id: string | undefined;
  /** Starts a run the first time and resumes it afterwards, and gives with the result what that bought. */
  const go = async (input = { topic: "tea" }) => {
    const before = made.standIn.predictions.length;
    const { onEvent, runtime } = made;
    const result = await (id ? runtime.resume(id, { onEvent }) : runtime.run("demo", input, { onEvent }));
    id = result.id;
    const bought = made.standIn.predictions
      .slice(before)
      .map(({ model, input }) => `${model.slice(5)}: ${input.prompt}`);
    return { ...result, value: result.output.value, bought: bought.sort() };
  };
  return { ...made, define, go };
}

describe("a matrix", () => {
  it("runs every combination, with the last axis changing fastest", async () => {
    const { go } = await matrixWorld(trial(["a", "b"], ["photo", "ink"]));
    const { value, bought, cost } = await go();
    expect(value).toEqual(["a: tea, photo", "a: tea, ink", "b: tea, photo", "b: tea, ink"]);
    expect([bought.length, cost.usd]).toEqual([4, 4]);
  });

  it("can be written in code, and drawn", async () => {
    const { runtime, agent } = await matrixWorld();
    agent({ name: "loud", handler: ({ prompt }) => prompt.toUpperCase() });
    const compare = workflow([
      {
        matrix: { who: ["loud", "acme/a"], size: [{ words: 1 }, { words: 2 }] },
        steps: [{ agent: "${{ matrix.who }}", with: { prompt: "say ${{ matrix.size.words }}" } }],
      },
    ]);
    const { output } = await runtime.run(compare, {});
    expect(output.value).toEqual(["SAY 1", "SAY 2", "a: say 1", "a: say 2"]);
    expect(toMermaid(compare)).toContain("matrix, for each who and size");
  });

  it("gives each cell the previous value, and lets an inner matrix read the outer one", async () => {
    const inner = {
      matrix: { name: ["a", "b"] },
      steps: [
        {
          agent: "${{ matrix.owner }}/${{ matrix.name }}",
          with: { prompt: "${{ output }} ${{ matrix.n }}" },
        },
      ],
    };
    const { go } = await matrixWorld(
      { value: "topic" },
      { matrix: { owner: ["acme"], n: [1, 2] }, steps: [inner] },
    );
    expect((await go()).value).toEqual([
      ["a: tea 1", "b: tea 1"],
      ["a: tea 2", "b: tea 2"],
    ]);
  });

  it("gives None for a cell that is skipped, or that fails under collect_errors", async () => {
    const steps = [{ ...SAY, condition: "matrix.style != 'ink'" }];
    const { go, notices } = await matrixWorld(
      trial(["a", "broken"], ["photo", "ink"], { steps, error_policy: "collect_errors" }),
    );
    expect((await go()).value).toEqual(["a: tea, photo", null, null, null]);
    expect(notices().join()).toContain("1 of 2 cells failed");
  });

  it("takes a fallback from the matrix too", async () => {
    const steps = [{ ...SAY, fallback: "${{ matrix.spare }}" }];
    const { go } = await matrixWorld({
      matrix: { model: ["acme/broken"], style: ["ink"], spare: ["acme/a", "acme/b"] },
      steps,
    });
    expect((await go()).value).toEqual(["a: tea, ink", "b: tea, ink"]);
  });

  it("reads a path among its values from the folder of the definitions file", async () => {
    const { go, dir, inputs } = await matrixWorld({
      matrix: { photo: ["refs/one.png", "refs/two.png"] },
      steps: [{ agent: "acme/painter", with: { prompt: "x", image: "${{ matrix.photo }}" } }],
    });
    mkdirSync(join(dir, "refs"));
    for (const name of ["one", "two"]) writeFileSync(join(dir, `refs/${name}.png`), name);
    expect((await go()).status).toBe("succeeded");
    expect(new Set(inputs().map(({ image }) => image)).size).toBe(2);
  });

  it("lets an input named matrix win, with a warning", async () => {
    const { go, notices } = await matrixWorld({ matrix: { n: [1, 2] }, steps: [{ value: "matrix.n" }] });
    expect((await go({ matrix: { n: 7 } })).value).toEqual([7, 7]);
    expect(notices().join()).toContain('"matrix" is a key of the input');
  });
});

describe("an edited matrix", () => {
  const FIRST = trial(["a", "b"], ["photo", "ink"]);
  const cellsOf = ({ matrix: { model, style } }) =>
    model.flatMap((name) => style.map((each) => `${name.slice(5)}: tea, ${each}`));
  const EDITS = [
    [
      "a value at the end of the last axis",
      trial(["a", "b"], ["photo", "ink", "oil"]),
      ["a: tea, oil", "b: tea, oil"],
    ],
    [
      "a value at the start of the first axis",
      trial(["c", "a", "b"], ["photo", "ink"]),
      ["c: tea, ink", "c: tea, photo"],
    ],
    ["values in another order", trial(["b", "a"], ["ink", "photo"]), []],
    ["a value removed", trial(["b"], ["photo", "ink"]), []],
    ["a value replaced", trial(["a", "b"], ["oil", "ink"]), ["a: tea, oil", "b: tea, oil"]],
  ] as const;

  it.each(EDITS)(
    "with %s buys only the new cells in a resume, and nothing to go back",
    async (_, edited, news) => {
      const { go, define } = await matrixWorld(FIRST);
      await go();
      await define([edited]);
      expect(await go()).toMatchObject({ value: cellsOf(edited), bought: news });
      await define([FIRST]);
      expect(await go()).toMatchObject({ value: cellsOf(FIRST), bought: [] });
    },
  );

  it.each(EDITS)("with %s forecasts and buys only the new cells in a batch", async (_, edited, news) => {
    const { pass, define, results } = await matrixWorld(FIRST);
    const rows = [{ topic: "tea" }];
    expect((await pass(rows)).forecast).toMatchObject({ usd: 4, openEnded: false });
    await define([edited]);
    const { forecast, bought } = await pass(rows);
    expect([forecast.usd, bought.length, results()[0].output]).toEqual([
      news.length,
      news.length,
      cellsOf(edited),
    ]);
    await define([FIRST]);
    expect(await pass(rows)).toMatchObject({ forecast: { usd: 0 }, bought: [] });
    expect(results()[0].output).toEqual(cellsOf(FIRST));
  });

  it("keeps separate answers for cells that send the same request", async () => {
    const samples = (model, sample) => ({
      matrix: { model, sample },
      steps: [{ agent: "${{ matrix.model }}", with: { prompt: "${{ topic }}" } }],
      max_concurrency: 1,
    });
    const { go, define } = await matrixWorld(samples(["acme/counter"], [1, 2]));
    expect((await go()).value).toEqual(["answer 0", "answer 1"]);
    await define([samples(["acme/counter", "acme/a"], [0, 2, 1])]);
    expect((await go()).value.slice(0, 3)).toEqual(["answer 2", "answer 1", "answer 0"]);
  });

  it("keeps its results when the axes change places, or one is added or removed", async () => {
    const { model, style } = FIRST.matrix;
    const { go, define } = await matrixWorld(FIRST);
    await go();
    await define([{ ...FIRST, matrix: { style, model } }]);
    expect(await go()).toMatchObject({ value: { 1: "b: tea, photo" }, bought: [] });
    await define([{ ...FIRST, matrix: { sample: [1, 2], model, style } }]);
    expect((await go()).bought).toHaveLength(4);
    await define([FIRST]);
    expect(await go()).toMatchObject({ value: cellsOf(FIRST), bought: [] });
  });

  it("forecasts and buys only the cells of an agent that was edited", async () => {
    const { pass, define } = await matrixWorld();
    const agents = (seed) => [
      { id: "one", model: "acme/a", defaults: { seed }, estimated_cost: 1 },
      { id: "two", model: "acme/b", estimated_cost: 10 },
    ];
    const steps = [
      {
        ...FIRST,
        matrix: { ...FIRST.matrix, model: ["one", "two"] },
        steps: [{ ...SAY, estimated_cost: undefined }],
      },
    ];
    await define(steps, agents(1));
    expect((await pass([{ topic: "tea" }])).forecast.usd).toBe(22);
    await define(steps, agents(2));
    const { forecast, bought } = await pass([{ topic: "tea" }]);
    expect([forecast.usd, bought.map(({ model }) => model)]).toEqual([2, ["acme/a", "acme/a"]]);
  });

  it("is refused for a misspelt model that was added after it had finished", async () => {
    const { go, define, standIn } = await matrixWorld(FIRST);
    await go();
    await define([trial(["aa", "a", "b"], ["photo", "ink", "oil"])]);
    await expect(go()).rejects.toMatchObject({ code: "unknown_model" });
    expect(standIn.predictions).toHaveLength(4);
  });
});

describe("a matrix is refused before anything is spent", () => {
  const axes = (matrix) => ({ matrix, steps: [{ value: "1" }] });
  const thousand = Array.from({ length: 1000 }, (_, n) => n);
  it.each([
    ["a misspelt model", trial(["a", "bb"], ["ink"]), /acme\/bb.* in the cell model=acme\/bb, style=ink/s],
    ["one under collect_errors", trial(["a", "bb"], ["ink"], { error_policy: "collect_errors" }), /acme\/bb/],
    [
      "an unknown agent",
      { ...trial([], []), matrix: { model: ["nobody"], style: ["ink"] } },
      /"say".*nobody/,
    ],
    [
      "an input that one model lacks",
      trial(["a", "painter"], ["ink"], { steps: [{ ...SAY, with: { prompt: "x", max_tokens: 5 } }] }),
      /max_tokens.* in the cell model=acme\/painter/s,
    ],
    [
      "a misspelt axis in a prompt",
      trial(["a"], ["ink"], { steps: [{ ...SAY, with: { prompt: "${{ matrix.stlye }}" } }] }),
      /stlye/,
    ],
    [
      "a misspelt axis in the agent",
      trial(["a"], ["ink"], { steps: [{ ...SAY, agent: "${{ matrix.modle }}" }] }),
      /"say".*modle/,
    ],
    [
      "an agent from the input",
      trial(["a"], ["ink"], { steps: [{ ...SAY, agent: "${{ topic }}" }] }),
      /can read only the matrix/,
    ],
    ["an agent's template outside a matrix", SAY, /can read only the matrix/],
    ["a number as an agent", { matrix: { model: [3] }, steps: [SAY] }, /must give the name of an agent/],
    ["no axis", axes({}), /at least one axis/],
    ["an empty axis", axes({ n: [] }), /"n" must not be empty/],
    ["a value that is no list", axes({ n: "a, b" }), /"n" must be a list/],
    ["a repeated value", axes({ n: [1, 2, 1] }), /"n" has 1 twice/],
    ["a template as a value", axes({ n: ["${{ topic }}"] }), /are constants/],
    ["an axis that no expression can name", axes({ "image-model": [1] }), /letters, digits/],
    ["combinations to exclude", axes({ n: [1, 2], exclude: [{ n: 1 }] }), /give its steps a condition/],
    ["a million cells", axes({ n: thousand, m: thousand }), /1000000 combinations/],
    ["no steps", { matrix: { n: [1] } }, /needs steps/],
  ])("for %s", async (_, step, message) => {
    const { go, define, standIn } = await matrixWorld();
    await expect(
      define([{ agent: "acme/a", with: { prompt: "first" } }, step]).then(() => go()),
    ).rejects.toThrow(message);
    expect(standIn.predictions).toEqual([]);
  });
});
