import assert from "node:assert/strict";
import { contest, ratioToBestPeer } from "../harness/contest.js";
import { measures, spread, table } from "../harness/markdown.js";
import { takeSample } from "../harness/processes.js";
import { describeRounds, repeat, timed } from "../harness/timing.js";

const ROUNDS = { warmUps: 1, repeats: 7 };

/** The one module that defines and runs a workflow, with no store, and a name that it exports. */
const ENTRIES = {
  ours: ["../../packages/engine/dist/index.js", "createRuntime"],
  langgraph: ["@langchain/langgraph", "StateGraph"],
  mastra: ["@mastra/core/workflows", "createWorkflow"],
};

export const title = "Importing the engine";

export async function sample(_dir, id) {
  const [specifier, name] = ENTRIES[id];
  const { ms, result } = await timed(() => import(specifier));
  assert.equal(typeof result[name], "function");
  return { ms };
}

export async function report(options) {
  const results = await contest(options, ["langgraph", "mastra"], {
    turns: 1,
    sample: (id) => repeat(ROUNDS, async () => (await takeSample(options.name, id)).ms),
  });
  return [
    `A fresh process each time. ${describeRounds(ROUNDS)}`,
    table(
      ["Contender", "ms"],
      results.map(({ label, warm }) => [label, spread(warm)]),
    ),
    ...(options.peers ? [measures(ratioToBestPeer(results, "Speed"))] : []),
  ];
}
