import { expect, it } from "vitest";
import { cluster, workflows } from "./support/cluster.js";
import { replay } from "./support/replay.js";

const FUNCTIONS = {
  "replicate-agent.config.ts": `
    import { agent } from "@replicate-agent/engine";
    agent({ name: "double", handler: (n) => 2 * n });
    agent({ name: "grow", handler: (text) => text + "é".repeat(2_500_000) });
    agent({ name: "chatty", handler: async (_, { callAgent }) => {
      for (let n = 0; n < 400; n += 1) await callAgent("acme/writer", { prompt: "turn " + n });
      return "done";
    } });`,
};

async function expectWithinLimitsAndReplayable(histories) {
  for (const { events } of histories) expect(events.length).toBeLessThan(10_000);
  await replay(histories);
}

it("runs a foreach of 3,000 items over several histories, each of which replays", async () => {
  const definitions = {
    ...FUNCTIONS,
    ...workflows({ wide: [{ foreach: "range(3000)", steps: [{ agent: "double" }] }] }),
  };
  const { twoWorkers, cli, runArgs, histories } = await cluster(definitions);
  await twoWorkers();
  const events = (await cli(...runArgs("wide"))).events();
  const { id, output } = events.at(-1);
  expect(output.value).toEqual(Array.from({ length: 3000 }, (_, n) => 2 * n));
  expect(events.filter(({ type }) => type === "step.started")).toHaveLength(3001);
  const recorded = await histories(id);
  expect(recorded.length).toBeGreaterThan(1);
  await expectWithinLimitsAndReplayable(recorded);
});

it("carries a long loop, and a handler's many calls, over from one history to the next", async () => {
  const count = [{ value: "0" }, { loop: { max_iterations: 200, steps: [{ value: "output + 1" }] } }];
  const { twoWorkers, result, runArgs, histories, standIn } = await cluster({
    ...FUNCTIONS,
    ...workflows({ count, chat: [{ agent: "chatty" }] }),
  });
  await twoWorkers();
  const results = await Promise.all(["count", "chat"].map((name) => result(...runArgs(name))));
  expect([results.map(({ output }) => output.value), standIn.predictions.length]).toEqual([
    [200, "done"],
    400,
  ]);
  for (const { id } of results) expect((await histories(id)).length).toBeGreaterThan(1);
});

it("takes a value of 5 MB in, from step to step and out, by reference", async () => {
  const definitions = {
    ...FUNCTIONS,
    ...workflows({ large: [{ agent: "grow" }, { parallel: [{ value: "len(output)" }, { agent: "grow" }] }] }),
  };
  const { twoWorkers, result, histories } = await cluster(definitions, {
    files: { "input.json": JSON.stringify("x".repeat(5e6)) },
  });
  await twoWorkers();
  const { id, output } = await result("workflows", "run", "large", "--input", "@input.json");
  expect([output.value.value, output.value.grow_2.length]).toEqual([7.5e6, 10e6]);
  const recorded = await histories(id);
  expect(JSON.stringify(recorded).length).toBeLessThan(200_000);
  await expectWithinLimitsAndReplayable(recorded);
});
