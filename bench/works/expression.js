import assert from "node:assert/strict";
import { loadContender } from "../contenders/index.js";
import { contest, lead } from "../harness/contest.js";
import { spread, table, targets } from "../harness/markdown.js";
import { describeRounds, repeat, timed } from "../harness/timing.js";

const EVALUATIONS = 1_000_000;
const ROUNDS = { warmUps: 2, repeats: 7 };

/** Taken in turn, so that the compiler cannot fold the answer. The first two pass. */
const CONTEXTS = [
  { output: "A sturdy oak table that seats six and folds flat for storage.", data: { score: 0.92 } },
  { output: "Stoneware mugs, glazed by hand, in a set of four muted colours.", data: { score: 0.7 } },
  { output: "A lamp that gives light when it is on, and none when it is off.", data: { score: 0.31 } },
  { output: "Too short.", data: { score: 0.88 } },
];

export const title = '`len(output) > 40 and data["score"] >= 0.7`';

export async function sample(_dir, id) {
  const evaluate = (await loadContender(id)).compile();
  assert.deepEqual(
    CONTEXTS.map((context) => evaluate(context)),
    [true, true, false, false],
  );
  const countPasses = () => {
    let passes = 0;
    for (let n = 0; n < EVALUATIONS; n += 1)
      if (evaluate(CONTEXTS[n % CONTEXTS.length]) === true) passes += 1;
    return passes;
  };
  return repeat(ROUNDS, async () => {
    const { ms, result } = await timed(countPasses);
    assert.equal(result, EVALUATIONS / 2);
    return ms;
  });
}

export async function report(options) {
  const results = await contest(options, ["filtrex", "cel-js", "expr-eval"]);
  return [
    `Compiled once, in each contender's own syntax. ${describeRounds(ROUNDS)}`,
    table(
      ["Contender", "Million a second"],
      results.map(({ label, warm }) => [label, spread(warm.map((ms) => EVALUATIONS / ms / 1000))]),
    ),
    ...(options.peers ? [targets(lead(results, "Speed", 1))] : []),
  ];
}
