import { LANGGRAPH, loadContender } from "../contenders/index.js";
import { contest, ratioToBestPeer } from "../harness/contest.js";
import { stepIds } from "../harness/graphs.js";
import { measures, number, spread, table } from "../harness/markdown.js";
import { describeRounds, repeat } from "../harness/timing.js";
import { counted, increment, verifiedRun } from "../harness/verified-run.js";

const BRANCHES = 1000;
const ROUNDS = { warmUps: 2, repeats: 5 };

const sum = counted(async (values) => ({ n: values.reduce((total, { n }) => total + n, 0) }));

export const title = "1,000 branches and a join, on disk";

export async function sample(dir, id) {
  const flow = (await (await loadContender(id)).open(dir)).fanOut(stepIds(BRANCHES), increment, sum);
  return repeat(ROUNDS, () => verifiedRun(flow, { steps: BRANCHES + 1, output: { n: BRANCHES } }));
}

export async function report(options) {
  const results = await contest(options, [...LANGGRAPH, "mastra-v2", "mastra-foreach"]);
  const ratios = () => [
    ratioToBestPeer(results, "Speed"),
    ratioToBestPeer(results.slice(0, -1), "Speed, leaving out foreach"),
  ];
  return [
    describeRounds(ROUNDS),
    table(
      ["Contender", "ms", "First run, ms", "Peak MiB"],
      results.map(({ label, warm, cold, peakMiB }) => [label, spread(warm), number(cold), number(peakMiB)]),
    ),
    ...(options.peers ? [measures(...ratios())] : []),
  ];
}
