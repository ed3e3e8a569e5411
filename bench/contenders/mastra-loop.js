import { openKit } from "./mastra.js";

/** One step repeated. Each round overwrites the one before, so the store cannot show every step. */
export async function open(dir) {
  const { stepOf, begin, flowOf } = await openKit(dir, 1);
  return {
    chain(ids, step) {
      const isDone = async ({ iterationCount }) => iterationCount >= ids.length;
      return { run: flowOf(begin().dountil(stepOf("step", step), isDone)).run };
    },
  };
}
