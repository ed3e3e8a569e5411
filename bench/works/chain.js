import { LANGGRAPH, loadContender } from "../contenders/index.js";
import { contest, lead } from "../harness/contest.js";
import { stepIds } from "../harness/graphs.js";
import { number, spread, table, targets } from "../harness/markdown.js";
import { describeRounds, repeat } from "../harness/timing.js";
import { increment, verifiedRun } from "../harness/verified-run.js";

const STEPS = 1000;
const ROUNDS = { warmUps: 2, repeats: 5 };

// Of Mastra's two storage versions, each has the one that is faster there.
export const onDisk = chain("on disk", true, [...LANGGRAPH, "mastra-v2", "mastra-loop"]);
export const inMemory = chain("in memory", false, [...LANGGRAPH, "mastra", "p-graph"]);

function chain(where, isOnDisk, others) {
  return {
    title: `Chain of 1,000 steps, ${where}`,

    async sample(dir, id) {
      const contender = await (await loadContender(id)).open(isOnDisk ? dir : undefined);
      const flow = contender.chain(stepIds(STEPS), increment);
      const expected = { steps: STEPS, output: { n: STEPS } };
      return repeat(ROUNDS, async () => ((await verifiedRun(flow, expected)) * 1000) / STEPS);
    },

    async report(options) {
      const results = await contest(options, others);
      return [
        describeRounds(ROUNDS),
        table(
          ["Contender", "µs a step", "First run, µs a step", "Peak MiB"],
          results.map(({ label, warm, cold, peakMiB }) => [
            label,
            spread(warm),
            number(cold),
            number(peakMiB),
          ]),
        ),
        ...(options.peers ? [targets(lead(results, "Speed", 10))] : []),
      ];
    },
  };
}
