import type { Cost, Costs, Run } from "@replicate-agent/server";
import { staticPathOf } from "./steps.js";

export type CostGroup = NonNullable<Costs["groups"]>[number];
type Call = Run["steps"][number]["calls"][number];

export function costOfCalls(calls: readonly Call[]): Cost {
  return {
    usd: calls.reduce((sum, { usd }) => sum + (usd ?? 0), 0),
    unpriced: calls.filter(({ usd }) => usd === null).length,
  };
}

/** Adds up every call of these runs, in whichever take. The dearest group comes first. */
export function costsOfRuns(runs: readonly Run[], by: "step" | "model"): CostGroup[] {
  const groups = new Map<string, Call[]>();
  for (const { id, calls } of runs.flatMap(({ steps }) => steps)) {
    for (const call of calls) {
      const name = by === "step" ? staticPathOf(id) : call.model;
      if (!groups.has(name)) groups.set(name, []);
      groups.get(name)?.push(call);
    }
  }
  return Array.from(groups, ([name, calls]) => ({ name, calls: calls.length, ...costOfCalls(calls) })).sort(
    (a, b) => b.usd - a.usd,
  );
}
