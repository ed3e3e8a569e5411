import assert from "node:assert/strict";
import { AgentWorkflow, agent, createRuntime, parallel, workflow } from "../../packages/engine/dist/index.js";
import { openSqliteStore } from "../../packages/store-sqlite/dist/index.js";
import { edgesOf } from "../harness/graphs.js";

export function open(dir) {
  const runtime = createRuntime({ store: openSqliteStore(dir) });
  const flowOf = (definition) => ({
    async run(input) {
      const { id, status, error, output } = await runtime.run(definition, input);
      assert.equal(status, "succeeded", error?.message);
      return { id, output: output.value };
    },
    async recorded(id) {
      assert.equal((await runtime.store.get(id)).status, "succeeded");
      const records = await runtime.store.records(id);
      return records.filter(({ type, step }) => type === "step.succeeded" && step !== "branches").length;
    },
  });
  const stepsOf = (ids, handler) => {
    const step = agent({ name: "step", handler });
    return ids.map((id) => ({ id, agent: step }));
  };

  return {
    chain: (ids, step) => flowOf(workflow(stepsOf(ids, step))),
    fanOut: (ids, step, join) =>
      flowOf(
        workflow([
          parallel(stepsOf(ids, step), { id: "branches" }),
          agent({ name: "join", handler: (values) => join(Object.values(values)) }),
        ]),
      ),
    dag(nodes) {
      const graph = new AgentWorkflow({ name: "dag" });
      for (const { id, step } of nodes) graph.addAgent(id, { agent: agent({ name: id, handler: step }) });
      for (const edge of edgesOf(nodes)) graph.addEdge(edge);
      return flowOf(graph);
    },
  };
}
