import { entrypoint, task } from "@langchain/langgraph";
import { invoke, openCheckpointer, threadOf } from "./langgraph.js";
import { wire } from "./promises.js";

export async function open(dir) {
  const checkpointer = await openCheckpointer(dir);
  const flowOf = (body) => {
    const graph = entrypoint({ name: "flow", checkpointer }, body);
    return {
      run: (input) => invoke(graph, input),
      async recorded(id) {
        let count = 0;
        for await (const { pendingWrites } of checkpointer.list(threadOf(id)))
          count += pendingWrites.filter(([, channel]) => channel === "__return__").length;
        return count;
      },
    };
  };

  return {
    chain(ids, step) {
      const next = task("step", step);
      return flowOf(async (input) => {
        let value = input;
        for (const _ of ids) value = await next(value);
        return value;
      });
    },
    fanOut(ids, step, join) {
      const [branch, last] = [task("step", step), task("join", join)];
      return flowOf(async (input) => last(await Promise.all(ids.map(() => branch(input)))));
    },
    dag(nodes) {
      const tasks = nodes.map((node) => ({ ...node, step: task(node.id, node.step) }));
      return flowOf((input) => wire(tasks, input));
    },
  };
}
