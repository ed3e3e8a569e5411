import { formatUsd } from "../../values/money.js";
import type { Optimize } from "../../workflow/declaration.js";
import type { Belief } from "./record.js";

export interface Choice {
  readonly index: number;
  readonly reason: string;
}

/** The first calls all go to the favourite, so that a short job does what its estimates say. */
const CALLS_BEFORE_EXPLORING = 10;
/** The share of spending that goes on an agent never tried, and the least that goes on any. */
const FIRST_SHARE = 0.4;
const LEAST_SHARE = 0.01;
const MOST_EXPLORING = 0.5;

/**
 * The agent with the lowest cost or time for each success, or now and then another. An agent is explored less often
 * the dearer it looks and the better it is known, so that exploring costs a small share of the whole.
 *
 * @param draw A number from 0 up to 1.
 */
export function choose(beliefs: readonly Belief[], optimize: Optimize, draw: number): Choice {
  const costs = filled(
    beliefs.map(({ usd }) => usd),
    1e-7,
  );
  const times = filled(
    beliefs.map(({ latencyMs }) => latencyMs),
    1,
  );
  const scores = beliefs.map(({ failureRate }, index) => {
    const [cost = 1, time = 1] = [costs[index], times[index]];
    return { cost, latency: time, balanced: Math.sqrt(cost * time) }[optimize] / (1 - failureRate);
  });
  const lowest = Math.min(...scores);
  const best = scores.indexOf(lowest);
  const chances = beliefs.map(({ calls }, index) =>
    index === best
      ? 0
      : (Math.max(FIRST_SHARE / (1 + calls) ** 2, LEAST_SHARE) * lowest) / (scores[index] as number),
  );
  const mayExplore = beliefs.reduce((sum, { calls }) => sum + calls, 0) >= CALLS_BEFORE_EXPLORING;
  let left = draw * Math.max(1, chances.reduce((sum, chance) => sum + chance) / MOST_EXPLORING);
  const explored = chances.findIndex((chance) => {
    left -= chance;
    return mayExplore && left < 0;
  });
  const index = explored === -1 ? best : explored;
  const why = explored === -1 ? `best of ${beliefs.length} for ${optimize}` : "exploring";
  return { index, reason: `${why}: ${describeBelief(beliefs[index] as Belief)}` };
}

export function describeBelief({ calls, usd, latencyMs, failureRate }: Belief): string {
  const cost = usd === undefined ? "unpriced" : `${formatUsd(usd)} a call`;
  const time = latencyMs === undefined ? "" : `, ${Math.round(latencyMs)} ms`;
  if (calls === 0) return `${cost}${time}, by its estimates`;
  return `${cost}${time}, ${Math.round(failureRate * 100)}% failing, after ${calls} ${calls === 1 ? "call" : "calls"}`;
}

/** What is not known is taken to be worse than anything that is. */
function filled(values: readonly (number | undefined)[], least: number): number[] {
  const worst = Math.max(least, ...values.map((value) => value ?? 0));
  return values.map((value) => Math.max(least, value ?? 2 * worst));
}
