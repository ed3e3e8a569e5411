import { describe, expect, it } from "vitest";
import { agent, createRuntime, learntOf, showRun, workflow } from "../src/index.js";
import { local } from "./local.js";

/** Agents tagged `text`, on a provider whose models do as `behave` says. */
function fleet(definitions, behave = () => {}) {
  const asked = [];
  const run = (request) => {
    asked.push(request.model);
    behave(request);
    return `${request.model}: ${request.input.prompt}`;
  };
  const providers = [{ name: "fleet", run }];
  const context = local({}, { providers });
  for (const [name, options] of Object.entries(definitions))
    agent({ name, provider: "fleet", tags: ["text"], ...options, registry: context.agents });
  const route = (optimize, options = {}, input = "hi") =>
    context.runtime.run(workflow([{ route: { tags: ["text"], optimize }, ...options }]), input);
  return { ...context, providers, asked, route };
}

const down =
  (...models) =>
  ({ model }) => {
    if (models.includes(model)) throw new Error("down");
  };

describe("a route", () => {
  const three = {
    cheap: { estimatedCost: 0.01, avgLatencyMs: 9000 },
    quick: { estimatedCost: 0.9, avgLatencyMs: 100 },
    middle: { estimatedCost: 0.02, avgLatencyMs: 200 },
    untagged: { estimatedCost: 0.0001, avgLatencyMs: 1, tags: ["image"] },
    unknown: {},
  };

  it.each([
    ["cost", "cheap"],
    ["latency", "quick"],
    [undefined, "middle"],
  ])("starts from the estimates: for %s, %s", async (optimize, chosen) => {
    const { route, runtime } = fleet(three);
    const { id, output } = await route(optimize);
    expect(output.value).toBe(`${chosen}: hi`);
    expect((await showRun(runtime.store, id)).steps[0].route).toEqual({
      agent: chosen,
      reason: expect.stringContaining(`best of 4 for ${optimize ?? "balanced"}`),
    });
  });

  it("passes over an agent that does not accept the input, and refuses at the check if none does", async () => {
    const inputSchema = { type: "object", properties: { prompt: { type: "string", maxLength: 3 } } };
    const { route, runtime, asked } = fleet({
      short: { estimatedCost: 0.01, inputSchema },
      long: { estimatedCost: 1 },
    });
    expect((await route("cost", {}, "too long")).output.value).toBe("long: too long");
    await expect(route("cost", {}, 42)).rejects.toThrow(
      /No agent tagged text can take this step\. short: .* long: /,
    );
    await expect(runtime.run(workflow([{ route: { tags: ["txt"] } }]), "x")).rejects.toThrow(
      'no agent has the tags txt. Did you mean "text"?',
    );
    expect(asked).toEqual(["long"]);
  });

  it("retries on another agent, and avoids one whose breaker is open", async () => {
    const { route, asked } = fleet({ a: { estimatedCost: 0.001 }, b: { estimatedCost: 1 } }, down("a"));
    for (let n = 0; n < 8; n += 1)
      expect((await route("cost", { retries: 1, retryDelay: 0 })).output.value).toBe("b: hi");
    expect(asked.join("")).toBe(`${"ab".repeat(5)}bbb`);
  });

  it("learns what calls really cost, and keeps that in the store", async () => {
    const price = { perSecond: 1 };
    const { route, runtime, agents, providers, asked } = fleet(
      { a: { estimatedCost: 0.01, price }, b: { estimatedCost: 0.1, price } },
      ({ model, reportUsage }) => reportUsage({ seconds: model === "a" ? 1 : 0.1 }),
    );
    await route("cost");
    const [a, b] = await learntOf(runtime.store, [agents.get("a"), agents.get("b")]);
    expect([a.calls, a.usd, b.calls, b.usd]).toEqual([1, expect.closeTo(0.91), 0, expect.closeTo(0.1)]);
    await createRuntime({ providers, agents, store: runtime.store }).run(
      workflow([{ route: { tags: ["text"], optimize: "cost" } }]),
      "hi",
    );
    expect(asked).toEqual(["a", "b"]);
  });

  it("is not made again by a resume, however the record has changed", async () => {
    let failing = [];
    const { runtime, asked } = fleet({ a: { estimatedCost: 0.01 }, b: { estimatedCost: 0.011 } }, (request) =>
      down(...failing)(request),
    );
    const flow = workflow([{ route: { tags: ["text"], optimize: "cost" } }, { approval: "?" }]);
    const { id } = await runtime.run(flow, "hi");
    failing = ["a"];
    await runtime.runAgent("a", "other");
    expect([(await runtime.approve(id, { workflow: flow })).output.value, asked]).toEqual([
      "a: hi",
      ["a", "a"],
    ]);
  });
});

it("gives an agent with an objective the model of an agent with that tag, under its own prompt", async () => {
  const { runtime, agents } = fleet({
    a: { estimatedCost: 1, systemPrompt: "Not this." },
    b: { estimatedCost: 0.1, systemPrompt: "Nor this." },
  });
  agent({ name: "helper", objective: "text", systemPrompt: "Be kind.", registry: agents });
  expect(await runtime.runAgent("helper", "hi")).toMatchObject({
    output: { value: "b: Be kind.\n\nhi" },
    cost: { usd: 0.1 },
  });
});
