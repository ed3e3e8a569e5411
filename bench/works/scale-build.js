import assert from "node:assert/strict";
import { AgentWorkflow, agent, CycleDetectedError } from "../../packages/engine/dist/index.js";
import { chainGraph, edgesOf, layeredGraph, randomGraph, shuffled } from "../harness/graphs.js";
import { atBothSizes, reportScaling } from "../harness/scaling.js";
import { timed } from "../harness/timing.js";

const ROUNDS = { warmUps: 1, repeats: 15 };

const SHAPES = { chain: chainGraph, layered: (size) => layeredGraph(size, 20), random: randomGraph };
const ORDERS = {
  forward: (items) => items,
  reverse: (items) => items.toReversed(),
  shuffled,
};
const GRAPHS = [
  ["chain", "forward"],
  ["chain", "shuffled"],
  ["layered", "shuffled"],
  ["random", "shuffled"],
];

export const title = "Building 10,000 steps against 1,000, cycle checks included";

export function sample(_dir, shape, nodeOrder, edgeOrder) {
  const step = agent({ name: "step", handler: async (input) => input });
  return atBothSizes(ROUNDS, async (size) => {
    const graph = SHAPES[shape](size);
    const [nodes, edges] = [ORDERS[nodeOrder](graph, 4), ORDERS[edgeOrder](edgesOf(graph), 5)];
    const { ms, result: built } = await timed(() => {
      const workflow = new AgentWorkflow({ name: "scale" });
      for (const { id } of nodes) workflow.addAgent(id, { agent: step });
      for (const edge of edges) workflow.addEdge(edge);
      return workflow;
    });
    assert.deepEqual([built.steps.length, built.edges.length], [size, edges.length]);
    assert.throws(() => built.addEdge({ from: edges[0].to, to: edges[0].from }), CycleDetectedError);
    return ms;
  });
}

export function report({ name }) {
  const cases = GRAPHS.flatMap((graph) => Object.keys(ORDERS).map((order) => [...graph, order]));
  return reportScaling(name, ROUNDS, ["Graph", "Nodes", "Edges"], cases);
}
