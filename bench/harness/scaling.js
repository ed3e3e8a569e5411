import { number, spread, table } from "./markdown.js";
import { takeSample } from "./processes.js";
import { describeRounds, median, repeat } from "./timing.js";

const [SMALL, LARGE] = [1000, 10_000];

/**
 * Microseconds a step at both sizes, where `measure(size)` gives milliseconds. The sizes take turns, and a round has
 * as many steps of each, so that neither has more warm-up or less garbage to collect.
 */
export function atBothSizes(rounds, measure) {
  const perStep = async (size) => {
    let ms = 0;
    for (let steps = 0; steps < LARGE; steps += size) ms += await measure(size);
    return (ms * 1000) / LARGE;
  };
  return repeat(rounds, async () => ({ small: await perStep(SMALL), large: await perStep(LARGE) }));
}

/** Each case is a list of words, which are both its row's first cells and its sample's arguments. */
export async function reportScaling(work, rounds, header, cases) {
  const rows = [];
  for (const words of cases) {
    const { warm } = await takeSample(work, ...words);
    const [small, large] = [warm.map((round) => round.small), warm.map((round) => round.large)];
    // The ratio is taken round by round, since the machine's speed changes less within one round.
    const ratio = median(warm.map((round) => round.large / round.small));
    rows.push([...words, spread(small), spread(large), number(ratio)]);
  }
  return [describeRounds(rounds), table([...header, "µs a step at 1,000", "At 10,000", "Ratio"], rows)];
}
