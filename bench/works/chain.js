import { LANGGRAPH, loadContender } from "../contenders/index.js";
import { contest, ratioToBestPeer } from "../harness/contest.js";
import { stepIds } from "../harness/graphs.js";
import { measures, number, spread, table } from "../harness/markdown.js";
import { describeRounds, repeat } from "../harness/timing.js";
import { increment, verifiedRun } from "../harness/verified-run.js";

const STEPS = 1000;
const ROUNDS = { warmUps: 2, repeats: 5 };

export const title = "Chain of 1,000 steps, on disk";

export async function sample(dir, id) {
  const contender = await (await loadContender(id)).open(dir);
  const flow = contender.chain(stepIds(STEPS), increment);
  const expected = { steps: STEPS, output: { n: STEPS } };
  return repeat(ROUNDS, async () => ((await verifiedRun(flow, expected)) * 1000) / STEPS);
}

export async function report(options) {
  // Mastra's storage version 2 is the faster of its two versions on this work.
  const results = await contest(options, [...LANGGRAPH, "mastra-v2", "mastra-loop"]);
  return [
    describeRounds(ROUNDS),
    table(
      ["Contender", "µs a step", "First run, µs a step", "Peak MiB"],
      results.map(({ label, warm, cold, peakMiB }) => [label, spread(warm), number(cold), number(peakMiB)]),
    ),
    ...(options.peers ? [measures(ratioToBestPeer(results, "Speed"))] : []),
  ];
}
