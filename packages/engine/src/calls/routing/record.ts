import type { AgentMetadata } from "@replicate-agent/core";

/** One finished call. */
export interface Observation {
  readonly succeeded: boolean;
  /** The cost is `undefined` if the call is unpriced. */
  readonly usd: number | undefined;
  readonly ms: number;
}

/**
 * An agent's stored statistics. All fields but `calls` and `at` are weighted sums, in which older calls count for less.
 */
export type AgentRecord = {
  readonly calls: number;
  readonly at: number;
  readonly weight: number;
  readonly failures: number;
  /** The weight of the successes that had a price. `usd` and `ms` are sums over successes only. */
  readonly priced: number;
  readonly usd: number;
  readonly ms: number;
};

/** An agent's estimates, corrected by its calls. */
export interface Belief {
  readonly calls: number;
  /** The cost of one call. It is `undefined` if there is neither an estimate nor a measurement. */
  readonly usd: number | undefined;
  readonly latencyMs: number | undefined;
  readonly failureRate: number;
}

/** The share of a call's weight that remains after each later call of the agent. */
const RETAINED = 0.95;
const HALF_LIFE_MS = 30 * 86_400_000;
/** An estimate counts as this many calls. */
const ESTIMATE_WEIGHT = 0.1;

const NONE: AgentRecord = { calls: 0, at: 0, weight: 0, failures: 0, priced: 0, usd: 0, ms: 0 };

export function withObservation(
  record: AgentRecord = NONE,
  { succeeded, usd, ms }: Observation,
  now: number,
): AgentRecord {
  const old = decayed(record, RETAINED * decayFactor(record, now));
  const priced = succeeded && usd !== undefined;
  return {
    calls: record.calls + 1,
    at: now,
    weight: old.weight + 1,
    failures: old.failures + (succeeded ? 0 : 1),
    priced: old.priced + (priced ? 1 : 0),
    usd: old.usd + (priced ? usd : 0),
    ms: old.ms + (succeeded ? ms : 0),
  };
}

export function beliefAbout(agent: AgentMetadata, record: AgentRecord = NONE, now: number): Belief {
  const { calls, weight, failures, priced, usd, ms } = decayed(record, decayFactor(record, now));
  const mean = (sum: number, count: number, estimate: number | undefined): number | undefined => {
    if (estimate !== undefined) return (sum + estimate * ESTIMATE_WEIGHT) / (count + ESTIMATE_WEIGHT);
    return count > 1e-9 ? sum / count : undefined;
  };
  return {
    calls,
    usd: mean(usd, priced, agent.estimatedCost),
    latencyMs: mean(ms, weight - failures, agent.avgLatencyMs),
    // One extra success is assumed, so that a single failure does not rule an agent out.
    failureRate: failures / (weight + 1),
  };
}

function decayFactor({ at }: AgentRecord, now: number): number {
  return 0.5 ** (Math.max(0, now - at) / HALF_LIFE_MS);
}

function decayed({ calls, at, weight, failures, priced, usd, ms }: AgentRecord, by: number): AgentRecord {
  return {
    calls,
    at,
    weight: weight * by,
    failures: failures * by,
    priced: priced * by,
    usd: usd * by,
    ms: ms * by,
  };
}
