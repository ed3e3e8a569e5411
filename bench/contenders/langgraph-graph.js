import { Annotation, START, StateGraph } from "@langchain/langgraph";
import { invoke, openCheckpointer, threadOf } from "./langgraph.js";

const latest = () => Annotation({ reducer: (_, value) => value });

export async function open(dir) {
  const checkpointer = await openCheckpointer(dir);
  const flowOf = (nodes, channels) => {
    const builder = new StateGraph(Annotation.Root(channels));
    for (const { id, step } of nodes) builder.addNode(id, step);
    for (const { id, parents } of nodes)
      builder.addEdge(parents.length > 1 ? parents : (parents[0] ?? START), id);
    const graph = builder.compile({ checkpointer });
    return {
      async run(input) {
        const { id, output } = await invoke(graph, input);
        return { id, output: { n: output.n } };
      },
      async recorded(id) {
        const { checkpoint } = await checkpointer.getTuple(threadOf(id));
        return nodes.filter((node) => node.id in checkpoint.versions_seen).length;
      },
    };
  };

  return {
    chain: (ids, step) =>
      flowOf(
        ids.map((id, index) => ({ id, step, parents: index === 0 ? [] : [ids[index - 1]] })),
        { n: Annotation() },
      ),
    fanOut(ids, step, join) {
      const branch = async (state) => ({ values: [await step(state)] });
      const values = Annotation({ reducer: (all, more) => all.concat(more), default: () => [] });
      return flowOf(
        [
          ...ids.map((id) => ({ id, step: branch, parents: [] })),
          { id: "join", step: (state) => join(state.values), parents: ids },
        ],
        { n: Annotation(), values },
      );
    },
    dag: (nodes) => flowOf(nodes, { n: latest() }),
  };
}
