import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { loadContender } from "../contenders/index.js";
import { contest } from "../harness/contest.js";
import { layeredGraph, seeded } from "../harness/graphs.js";
import { spread, table } from "../harness/markdown.js";
import { describeRounds, repeat } from "../harness/timing.js";
import { counted, verifiedRun } from "../harness/verified-run.js";

const ROUNDS = { warmUps: 1, repeats: 5 };

const random = seeded(3);
const NODES = layeredGraph(25, 6).map((node) => ({ ...node, ms: 10 + Math.round(190 * random() ** 3) }));
const CRITICAL_MS = criticalPath(NODES);

export const title = "Uneven DAG, on disk";

export async function sample(dir, contender) {
  const finished = new Set();
  const stepOf = ({ id, parents, ms }) =>
    counted(async () => {
      assert.ok(
        parents.every((parent) => finished.has(parent)),
        `${id} started before a parent finished`,
      );
      await sleep(ms);
      finished.add(id);
      return { n: finished.size };
    });
  const nodes = NODES.map((node) => ({ ...node, step: stepOf(node) }));
  const flow = (await (await loadContender(contender)).open(dir)).dag(nodes);
  return repeat(ROUNDS, async () => {
    finished.clear();
    return (await verifiedRun(flow, { steps: nodes.length, output: { n: nodes.length } })) / CRITICAL_MS;
  });
}

/** Mastra is left out: its builder nests sequences and groups, and cannot say "after these two". */
export async function report(options) {
  const results = await contest(options, ["promises", "langgraph-functional", "langgraph-graph"], {
    turns: 1,
  });
  return [
    `${NODES.length} steps that wait 10 to 200 ms, with a critical path of ${CRITICAL_MS} ms. ${describeRounds(ROUNDS)}`,
    table(
      ["Contender", "Time ÷ critical path"],
      results.map(({ label, warm }) => [label, spread(warm, 4)]),
    ),
  ];
}

function criticalPath(nodes) {
  const ends = new Map();
  for (const { id, parents, ms } of nodes)
    ends.set(id, ms + Math.max(0, ...parents.map((parent) => ends.get(parent))));
  return Math.max(...ends.values());
}
