import { openKit } from "./mastra.js";

/** One step over a list, in place of many steps. Each item is still saved when it finishes. */
export async function open(dir) {
  const { stepOf, begin, flowOf } = await openKit(dir, 1);
  return {
    fanOut(ids, step, join) {
      const flow = flowOf(
        begin().foreach(stepOf("branch", step), { concurrency: ids.length }).then(stepOf("join", join)),
      );
      return { ...flow, run: (input) => flow.run(ids.map(() => input)) };
    },
  };
}
