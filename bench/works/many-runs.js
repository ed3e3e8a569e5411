import { LANGGRAPH, loadContender } from "../contenders/index.js";
import { contest, ratioToBestPeer } from "../harness/contest.js";
import { stepIds } from "../harness/graphs.js";
import { measures, number, spread, table } from "../harness/markdown.js";
import { describeRounds, repeat } from "../harness/timing.js";
import { increment, verifiedRun } from "../harness/verified-run.js";

const RUNS = 1000;
const STEPS = 5;
const ROUNDS = { warmUps: 1, repeats: 3 };

export const title = "1,000 simultaneous runs of 5 steps, on disk";

export async function sample(dir, id) {
  const flow = (await (await loadContender(id)).open(dir)).chain(stepIds(STEPS), increment);
  return repeat(ROUNDS, () => verifiedRun(flow, { runs: RUNS, steps: STEPS, output: { n: STEPS } }));
}

export async function report(options) {
  const results = await contest(options, [...LANGGRAPH, "mastra", "mastra-v2"]);
  const perSecond = (ms) => (RUNS * 1000) / ms;
  const ratios = () => [
    ratioToBestPeer(results, "Speed"),
    ratioToBestPeer(results, "Less memory", ({ peakMiB }) => peakMiB),
  ];
  return [
    describeRounds(ROUNDS),
    table(
      ["Contender", "Runs a second", "Peak MiB"],
      results.map(({ label, warm, peakMiB }) => [label, spread(warm.map(perSecond)), number(peakMiB)]),
    ),
    ...(options.peers ? [measures(...ratios())] : []),
  ];
}
