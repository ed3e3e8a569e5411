import { formatUsd } from "../../values/money.js";
import type { Optimize } from "../../workflow/declaration.js";
import type { Belief } from "./record.js";

export interface Choice {
  readonly index: number;
  readonly reason: string;
}

/** The first calls all go to the best agent, so that a small workload costs what the estimates say. */
const CALLS_BEFORE_EXPLORING = 10;
/** The share of spending that goes to an untried agent, and the minimum share that goes to any agent. */
const UNTRIED_SHARE = 0.4;
const MIN_SHARE = 0.01;
const MAX_EXPLORING_SHARE = 0.5;

/**
 * Chooses the agent with the lowest cost or time per success, and occasionally explores another. An agent that looks
 * more expensive, or is better known, is explored less often, so that exploring is a small share of the cost.
 *
 * @param random A number from 0 up to 1.
 */
export function choose(beliefs: readonly Belief[], optimize: Optimize, random: number): Choice {
  const costs = withUnknownsFilled(
    beliefs.map(({ usd }) => usd),
    1e-7,
  );
  const times = withUnknownsFilled(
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
      : (Math.max(UNTRIED_SHARE / (1 + calls) ** 2, MIN_SHARE) * lowest) / (scores[index] as number),
  );
  const mayExplore = beliefs.reduce((sum, { calls }) => sum + calls, 0) >= CALLS_BEFORE_EXPLORING;
  let left = random * Math.max(1, chances.reduce((sum, chance) => sum + chance) / MAX_EXPLORING_SHARE);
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

/** Fills in each unknown value with twice the worst known value, and raises every value to at least `least`. */
function withUnknownsFilled(values: readonly (number | undefined)[], least: number): number[] {
  const worst = Math.max(least, ...values.map((value) => value ?? 0));
  return values.map((value) => Math.max(least, value ?? 2 * worst));
}
