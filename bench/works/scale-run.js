import assert from "node:assert/strict";
import { AgentWorkflow, agent, createRuntime, workflow } from "../../packages/engine/dist/index.js";
import { openSqliteStore } from "../../packages/store-sqlite/dist/index.js";
import { edgesOf, layeredGraph, stepIds } from "../harness/graphs.js";
import { atBothSizes, reportScaling } from "../harness/scaling.js";
import { timed } from "../harness/timing.js";

const ROUNDS = { warmUps: 1, repeats: 7 };

let calls = 0;
let failingCall;
const step = agent({
  name: "step",
  async handler() {
    calls += 1;
    if (calls === failingCall) throw new Error("The last step fails once.");
    return { n: calls };
  },
});

const SHAPES = {
  chain: (size) => workflow(stepIds(size).map((id) => ({ id, agent: step }))),
  layered(size) {
    const nodes = layeredGraph(size, 20);
    const graph = new AgentWorkflow({ name: "layered" });
    for (const { id } of nodes) graph.addAgent(id, { agent: step });
    for (const edge of edgesOf(nodes)) graph.addEdge(edge);
    return graph;
  },
};

const PHASES = {
  async check(runtime, definition) {
    const { ms, result } = await timed(() => runtime.check(definition, { input: { n: 0 } }));
    assert.deepEqual([result.warnings, calls], [[], 0]);
    return ms;
  },
  async run(runtime, definition, size) {
    const { ms, result } = await timed(() => runtime.run(definition, { n: 0 }));
    assert.deepEqual([result.status, result.steps.length, calls], ["succeeded", size, size]);
    return ms;
  },
  /** Replays every step but the last, which failed. */
  async resume(runtime, definition, size, build) {
    failingCall = size;
    const { id, status } = await runtime.run(definition, { n: 0 });
    assert.equal(status, "failed");
    const rebuilt = build(size);
    const { ms, result } = await timed(() => runtime.resume(id, { workflow: rebuilt }));
    assert.deepEqual([result.status, result.steps.length, calls], ["succeeded", size, size + 1]);
    return ms;
  },
};

export const title = "Checking, running and resuming 10,000 steps against 1,000, on disk";

/** Each measurement has a new definition, so that nothing remembered of an earlier one helps it. */
export function sample(dir, shape, phase) {
  const runtime = createRuntime({ store: openSqliteStore(dir) });
  return atBothSizes(ROUNDS, (size) => {
    calls = 0;
    return PHASES[phase](runtime, SHAPES[shape](size), size, SHAPES[shape]);
  });
}

export function report({ name }) {
  const cases = Object.keys(SHAPES).flatMap((shape) => Object.keys(PHASES).map((phase) => [shape, phase]));
  return reportScaling(name, ROUNDS, ["Graph", "Phase"], cases);
}
