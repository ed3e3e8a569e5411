import { PGraph } from "p-graph";
import { edgesOf } from "../harness/graphs.js";

export function open() {
  const dag = (nodes) => {
    const edges = edgesOf(nodes).map(({ from, to }) => [from, to]);
    const steps = new Map(nodes.map(({ id, step }) => [id, step]));
    const graph = new PGraph(new Map(nodes.map(({ id }) => [id, {}])), edges);
    return {
      // p-graph passes no values, so each step gets that of the last to finish.
      async run(input) {
        let output = input;
        await graph.run({
          async run(id) {
            output = await steps.get(id)(output);
          },
        });
        return { output };
      },
    };
  };
  return {
    dag,
    chain: (ids, step) =>
      dag(ids.map((id, index) => ({ id, step, parents: index === 0 ? [] : [ids[index - 1]] }))),
  };
}
