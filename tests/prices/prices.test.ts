import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadWorkflowsFile, reportCosts, showRun, workflow } from "@replicate-agent/engine";
import { afterEach, describe, expect, it } from "vitest";
import { parse } from "yaml";
import { tempDir } from "../support/temp.js";
import { PAINTER, WRITER } from "../support/world.js";
import { priced } from "./support.js";

const TEA = { prompt: "tea" };
const perPicture = {
  source: "provider",
  summary: "$0.02 per image",
  perUnit: 0.02,
  estimate: ({ count = 1 }) => 0.02 * count,
};
const perSecond = { source: "provider", summary: "$0.01 per compute second", perUnit: 0.01 };
const MODELS = {
  billed: { quote: perPicture, usage: { units: 1.5 } },
  silent: { quote: perPicture },
  timed: { quote: perSecond, usage: { units: 4 } },
  flat: { quote: { source: "our price list", summary: "", price: { perOutput: 0.04 } } },
  spoken: {
    quote: { ...perPicture, estimate: ({ prompt }) => (prompt ? prompt.length * 0.001 : undefined) },
  },
  tokens: {
    quote: { source: "dataset", asOf: "2026-10-01", summary: "", price: { perMillionOutputTokens: 2 } },
    usage: { outputTokens: 5000 },
  },
};
const NONE = "workflows: []";

/** A file's prices hold for the whole process, until that file is loaded without them. */
const files = [];
afterEach(async () => {
  for (const file of files.splice(0)) {
    writeFileSync(file, NONE);
    await loadWorkflowsFile(file);
  }
});

async function withPrices(yaml, options = {}) {
  const made = await priced(yaml, MODELS, options);
  files.push(join(made.dir, "replicate-agent.yaml"));
  return made;
}

const call = (agent, more = {}) => ({ agent, with: { prompt: "${{ prompt }}" }, ...more });

describe("provider:model", () => {
  it("names a model as a step, an agent, a fallback, a matrix's value, a handler's call and a lone call", async () => {
    const { runtime, calls, agent, standIn } = await withPrices(`
agents: [{ id: named, model: "shop:a:1" }, { id: beside, provider: shop, model: "b:2" }]`);
    agent({ name: "caller", handler: (input, context) => context.callAgent("shop:e", input) });
    standIn.inject({ route: "create", status: 422 });
    const steps = [
      call("shop:plain"),
      call("named"),
      call("beside"),
      call(`replicate:${PAINTER}`, { fallback: "shop:c" }),
      { matrix: { model: ["shop:d/x"] }, steps: [call("${{ matrix.model }}")] },
      call("caller"),
    ];
    const result = await runtime.run(workflow(steps), TEA);
    await runtime.runAgent("shop:f", TEA);
    expect(result.steps.map(({ id }) => id).slice(0, 4)).toEqual(["plain", "named", "beside", "painter"]);
    expect(calls).toEqual(["plain", "a:1", "b:2", "c", "d/x", "e", "f"]);
  });

  it("suggests the provider that was meant", async () => {
    const { runtime } = await withPrices(NONE);
    await expect(runtime.runAgent("shpo:a", TEA)).rejects.toThrow('Did you mean "shop"?');
  });
});

describe("an output with one main file", () => {
  it("binds as that file, by itself and in a mapping, and keeps its details", async () => {
    const { runtime, inputs, standIn } = await withPrices(NONE);
    const steps = [
      call("shop:a", { id: "made" }),
      { id: "bound", agent: PAINTER, with: { prompt: "bound" } },
      {
        agent: PAINTER,
        with: { prompt: "${{ steps.made.output.seed }}th", image: "${{ steps.made.output }}" },
      },
    ];
    expect(await runtime.run(workflow(steps), TEA)).toMatchObject({ status: "succeeded" });
    expect(inputs()).toEqual([
      { prompt: "bound", image: expect.any(String) },
      { prompt: "7th", image: expect.any(String) },
    ]);
    expect(standIn.predictions).toHaveLength(2);
  });

  it("leaves an object whose keys are meant as inputs to be bound by them", async () => {
    const { runtime, inputs } = await withPrices(NONE);
    await runtime.run(
      workflow([
        call("shop:a"),
        { value: '{"images": output.images, "prompt": "mine"}' },
        { agent: PAINTER },
      ]),
      TEA,
    );
    expect(inputs()).toEqual([{ prompt: "mine" }]);
  });

  it("is not seen in an object of the same shape that a function has made", async () => {
    const { runtime, inputs, agent } = await withPrices(NONE);
    agent({ name: "wrap", handler: (picture) => ({ images: [picture], seed: 7, prompt: "mine" }) });
    await runtime.run(workflow([call(PAINTER), { agent: "wrap" }, { agent: PAINTER }]), TEA);
    expect(inputs()[1]).not.toHaveProperty("image");
    expect(inputs()[1]).toMatchObject({ prompt: "mine" });
  });

  it("binds in the same way when it comes from the cache", async () => {
    const { runtime, inputs, calls } = await withPrices(NONE);
    for (const prompt of ["first", "second"])
      await runtime.run(
        workflow([call("shop:a", { cache: true }), { agent: PAINTER, with: { prompt } }]),
        TEA,
      );
    expect(calls).toEqual(["a"]);
    expect(inputs()[1]).toEqual({ prompt: "second", image: expect.any(String) });
  });

  it("is read again when its picture is redone, although its other keys are the same", async () => {
    const { runtime, inputs } = await withPrices(NONE);
    const steps = workflow([call("shop:a", { id: "made" }), { agent: PAINTER, with: { prompt: "bound" } }]);
    await runtime.redo((await runtime.run(steps, TEA)).id, { step: "made", workflow: steps });
    expect(new Set(inputs().map(({ image }) => image)).size).toBe(2);
  });
});

describe("a price", () => {
  it("comes from the agent, else the table, else the provider, and is journalled with its source", async () => {
    const { runtime } = await withPrices(`
prices:
  replicate:${PAINTER}: { per_output: 0.04 }
  ${WRITER}: { estimated_cost: 0.001 }
  shop:timed: { per_output: 0.5 }
agents:
  - { id: listed, model: ${PAINTER} }
  - { id: own, model: ${PAINTER}, price: { per_output: 0.07 } }`);
    const names = [
      PAINTER,
      "listed",
      "own",
      WRITER,
      "shop:timed",
      "shop:billed",
      "shop:silent",
      "shop:tokens",
      "shop:other",
    ];
    const result = await runtime.run(workflow(names.map((name, at) => call(name, { id: `s${at}` }))), TEA);
    const run = await showRun(runtime.store, result.id);
    expect(run.steps.map(({ calls: [{ usd, priceSource, basis }] }) => [usd, priceSource, basis])).toEqual([
      [0.04, "user", "computed"],
      [0.04, "user", "computed"],
      [0.07, "user", "computed"],
      [0.001, "user", undefined],
      [0.5, "user", "computed"],
      [0.03, "provider", "billed"],
      [0.02, "provider", undefined],
      [0.01, "dataset", "computed"],
      [null, undefined, undefined],
    ]);
    const costBasis = { billed: 0.03, computed: 0.66, estimated: 0.021 };
    for (const total of [result, run, await reportCosts(runtime.store)])
      expect(total.costBasis).toEqual(costBasis);
  });

  it("can be given to a runtime, and buys nothing again when it changes", async () => {
    const { runtime, open, standIn } = await withPrices(NONE, { prices: { [PAINTER]: { perOutput: 0.04 } } });
    const steps = workflow([call(PAINTER)]);
    const { id } = await runtime.run(steps, TEA, { budget: 1 });
    const resumed = await open({ prices: { [PAINTER]: { perOutput: 0.9 } } }).resume(id, { workflow: steps });
    expect([resumed.cost.usd, standIn.predictions.length]).toEqual([0.04, 1]);
    expect(() => open({ prices: { [PAINTER]: { perOutptu: 1 } } })).toThrow(/perOutput/);
  });

  it("is refused where two files disagree", async () => {
    await withPrices(`prices: { ${PAINTER}: { per_output: 0.04 } }`);
    const other = join(
      tempDir({ "other.yaml": `prices:\n  ${PAINTER}: { per_output: 0.05 }` }),
      "other.yaml",
    );
    await expect(loadWorkflowsFile(other)).rejects.toThrow(
      /other\.yaml:2.*another price in .*replicate-agent\.yaml/,
    );
  });
});

describe("a budget", () => {
  it.each([
    ["flat", 0.04],
    ["spoken", 0.003],
  ])("needs no figure from the user for the quote of shop:%s", async (model, usd) => {
    const { runtime } = await withPrices(NONE);
    const result = await runtime.run(workflow([call(`shop:${model}`)]), TEA, { budget: 1 });
    expect(result).toMatchObject({ status: "succeeded", cost: { usd } });
  });

  const many = (agent) =>
    workflow([{ foreach: "[1, 2, 3, 4, 5, 6]", steps: [{ agent, with: { prompt: "${{ item }}th" } }] }]);

  it("needs no figure for a quote that an input bounds, and learns what is really billed from one call", async () => {
    const { runtime, calls } = await withPrices(NONE);
    expect(await runtime.run(many("shop:billed"), {}, { budget: 0.1 })).toMatchObject({
      status: "paused",
      cost: { usd: 0.09 },
    });
    expect(calls).toHaveLength(3);
  });

  it("does not stay at one call at a time when a provider reports no usage", async () => {
    const { runtime, inFlight } = await withPrices(NONE);
    await runtime.run(many("shop:silent"), {}, { budget: 1 });
    expect(inFlight.most).toBeGreaterThan(1);
  });

  it("names every unpriced model at once, with YAML that works when it is filled in", async () => {
    const { runtime, calls, standIn, dir, load } = await withPrices(
      `agents: [{ id: routed, model: "shop:routed", tags: [art] }]`,
    );
    const steps = workflow([
      call(PAINTER, { fallback: "shop:timed" }),
      call("shop:billed"),
      call(WRITER, { when: "len(prompt) > 1" }),
      { route: { tags: ["art"] }, with: { prompt: "x" } },
    ]);
    const { code, message } = await runtime.run(steps, TEA, { budget: 9 }).catch((error) => error);
    expect([code, calls, standIn.predictions]).toEqual(["unpriced", [], []]);
    expect(message).toContain("$0.01 per compute second depends on usage. https://shop.example/timed");

    const yaml = message.slice(message.indexOf("prices:")).replaceAll("USD", "0.05");
    expect(Object.keys(parse(yaml).prices)).toEqual([PAINTER, "shop:timed", WRITER, "shop:routed"]);
    writeFileSync(join(dir, "replicate-agent.yaml"), yaml);
    await load("replicate-agent.yaml");
    expect(await runtime.run(steps, TEA, { budget: 9 })).toMatchObject({
      status: "succeeded",
      cost: { unpriced: 0 },
    });
  });
});

describe("a type of provider", () => {
  const settingsSchema = {
    properties: { base_url: { type: "string" }, pool_size: { type: "integer" } },
    required: ["base_url"],
  };
  const load = (entry) => {
    const made = [];
    const factory = (settings) => made.push(settings) && { name: settings.name, run: () => "" };
    const path = join(tempDir({ "p.yaml": `providers:\n  mine:\n    ${entry.join("\n    ")}` }), "p.yaml");
    return loadWorkflowsFile(path, {
      providers: { homemade: Object.assign(factory, { settingsSchema }) },
    }).then(() => made);
  };

  it("brings its own settings", async () => {
    expect(await load(["type: homemade", "base_url: here", "pool_size: 2"])).toEqual([
      { name: "mine", baseUrl: "here", poolSize: 2 },
    ]);
  });

  it.each([
    [["type: homemde"], /p\.yaml:3.*Did you mean "homemade"/],
    [["type: homemade"], /p\.yaml:2.*"base_url" is required/],
    [["type: homemade", "base_ur: here"], /p\.yaml:4.*Did you mean "base_url"/],
    [["type: homemade", "base_url: here", "pool_size: many"], /p\.yaml:5.*"pool_size" is not valid/],
  ])("refuses %j at its line", (entry, message) => expect(load(entry)).rejects.toThrow(message));
});
