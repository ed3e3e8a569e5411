import { setImmediate } from "node:timers/promises";
import { groupBy } from "../values/group-by.js";
import type { Cost, CostBasis, Spend } from "../values/money.js";
import { basisOf, totalCost } from "../values/money.js";
import { reservedBy } from "../values/prices.js";
import { findRuns } from "./find-runs.js";
import { History } from "./history.js";
import { costsWithOpenCalls, ownOpenCalls } from "./open-calls.js";
import { withoutIndexes } from "./step-path.js";
import type { RunQuery, RunStore, StoredRun } from "./store.js";

export interface CostQuery extends Pick<RunQuery, "workflow" | "labels" | "batch"> {
  /**
   * What to add the costs up by, besides the model: `step`, `day`, `workflow`, or the name of a label. A label that has
   * one of those names is written as `label:NAME`.
   */
  readonly by?: string | undefined;
}

export interface CostGroup extends Cost {
  /** It is `null` for the runs that lack the label. A step is `WORKFLOW/PATH`, and a day is `YYYY-MM-DD` in UTC. */
  readonly name: string | null;
  readonly calls: number;
}

export interface CostReport {
  readonly total: Cost;
  /** It is absent if the total is zero. */
  readonly costBasis?: CostBasis | undefined;
  /** The most expensive model comes first. */
  readonly models: readonly ({ readonly model: string; readonly calls: number } & Cost)[];
  readonly by?: string;
  /** Set with `by`. Days are in order, and otherwise the most expensive group comes first. */
  readonly groups?: readonly CostGroup[];
}

type NamedSpend = Spend & { readonly name: string | null; readonly calls: number };

/** Reading many journals takes long, so the process gets a turn after this many. */
const JOURNALS_AT_ONCE = 50;

/** What was spent, with the calls in flight. Offline runs spend nothing, and are left out. */
export async function reportCosts(store: RunStore, { by, ...query }: CostQuery = {}): Promise<CostReport> {
  const runs = (await findRuns(store, query)).filter(({ offline }) => !offline);
  const totals = await costsWithOpenCalls(store, runs);
  const byModel = groupsOf(totals.map((total) => ({ ...total, name: total.model })));
  const report = {
    total: totalCost(totals),
    costBasis: basisOf(totals),
    models: byModel.map(({ name, ...cost }) => ({ model: name as string, ...cost })),
  };
  if (by === undefined) return report;
  if (by === "model") return { ...report, by, groups: byModel };

  if (by === "step" || by === "day") {
    const paying = new Set(totals.map(({ run }) => run));
    const spends: NamedSpend[] = [];
    for (const [index, run] of runs.filter(({ id }) => paying.has(id)).entries()) {
      for (const spend of await spendsOfCalls(store, run, by)) spends.push(spend);
      if (index % JOURNALS_AT_ONCE === 0) await setImmediate();
    }
    const groups = groupsOf(spends);
    if (by === "day") groups.sort((a, b) => ((a.name as string) < (b.name as string) ? -1 : 1));
    return { ...report, by, groups };
  }

  const label = by.replace(/^label:/, "");
  const nameOf = ({ workflow, labels = {} }: StoredRun): string | null =>
    by === "workflow" ? workflow : Object.hasOwn(labels, label) ? (labels[label] as string) : null;
  const names = new Map(runs.map((run) => [run.id, nameOf(run)]));
  return {
    ...report,
    by,
    groups: groupsOf(totals.map((each) => ({ ...each, name: names.get(each.run) ?? null }))),
  };
}

function groupsOf(spends: readonly NamedSpend[]): CostGroup[] {
  return Array.from(
    groupBy(spends, ({ name }) => name),
    ([name, group]) => ({
      name,
      calls: group.reduce((sum, { calls }) => sum + calls, 0),
      ...totalCost(group),
    }),
  ).sort((a, b) => b.usd - a.usd || (a.name ?? "").localeCompare(b.name ?? ""));
}

/** Gives each of a run's own calls under the declared step that made it, or under the day on which it began. */
async function spendsOfCalls(store: RunStore, run: StoredRun, by: "step" | "day"): Promise<NamedSpend[]> {
  const history = new History(await store.records(run.id, { lazy: true }));
  const nameOf = ({ step, at }: { step: string; at: number }): string =>
    by === "day"
      ? new Date(at).toISOString().slice(0, 10)
      : `${run.workflow}/${withoutIndexes(history.callerOf(step))}`;

  const names = new Map<string, string>();
  const spends: NamedSpend[] = [];
  for (const record of history.records) {
    if (record.type === "call.intended") names.set(record.call, nameOf(record));
    if (record.type !== "call.ended" || record.carried) continue;
    const { call, cost } = record;
    spends.push({
      name: names.get(call) ?? null,
      calls: 1,
      nanos: cost ?? 0,
      unpriced: cost === null ? 1 : 0,
    });
  }
  for (const { intent } of run.status === "succeeded" ? [] : await ownOpenCalls(store, run.id, history))
    spends.push({ name: nameOf(intent), calls: 1, ...reservedBy(intent) });
  return spends;
}
