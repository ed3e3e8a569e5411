import { isRecord } from "@replicate-agent/core";
import { type Affected, affectedBy } from "../../compiler/changes.js";
import { byPlace, outlineOf } from "../../compiler/outline.js";
import { calleesOf, type Plan } from "../../compiler/plan.js";
import { estimate, outputsAskedFor, pricingOf } from "../../compiler/pricing.js";
import type { Target } from "../../compiler/target.js";
import type { RunContext } from "../../execution/position.js";
import { filesUnchanged } from "../../execution/run-step.js";
import type { History } from "../../journal/history.js";
import { isWithin, withoutIndexes } from "../../journal/step-path.js";
import { decode } from "../../values/codec.js";
import { hashOf } from "../../values/hash.js";
import { revealedBy } from "../../values/secrets.js";

export interface RowForecast {
  readonly nanos: number;
  readonly unpriced: number;
  readonly openEnded: boolean;
}

export interface RowState {
  readonly input: unknown;
  readonly history: History;
  readonly hasSucceeded: boolean;
  /** The places that are about to be drawn anew. */
  readonly redrawn: readonly string[];
  readonly openFile: RunContext["openFile"];
}

/** The calls that a row is expected to make. What is really replayed is decided by the run, from its keys. */
export function callsDue(
  plan: Plan,
  { input, history, hasSucceeded, redrawn, openFile }: RowState,
): Affected[] {
  const [before, now] = [byPlace(history.outline), byPlace(outlineOf(plan))];
  const done = new Map<string, number>();
  const stale = [...redrawn];
  for (const [path, { files }] of history.standing) {
    const place = withoutIndexes(path);
    done.set(place, (done.get(place) ?? 0) + 1);
    if (!filesUnchanged({ openFile }, files)) stale.push(place);
  }
  for (const [place, { definition }] of now)
    if (before.get(place)?.definition !== definition) stale.push(place);
  const isUnfinished = (place: string, times: number): boolean =>
    !hasSucceeded && !done.has(place.split("/")[0] as string) && (done.get(place) ?? 0) < times;
  return affectedBy(plan, {
    input,
    keys: changedKeys(history, input),
    followsConditions: true,
    touches: (place, times) => isWithin(place, stale) || isUnfinished(place, times),
  });
}

/** Conditions are taken to hold, loops to reach their limits, and no fallback to be needed. */
export function forecastOf(calls: readonly Affected[]): RowForecast {
  const forecast = { nanos: 0, unpriced: 0, openEnded: false };
  for (const { work, times, openEnded } of calls) {
    if (work.target.prefix === "fallback.") continue;
    const callees = calleesOf(work);
    const estimates = callees.filter(({ model }) => model).map(estimateOf);
    const known = estimates.filter((nanos) => nanos !== undefined);
    forecast.nanos += times * Math.max(0, ...known);
    if (known.length < estimates.length) forecast.unpriced += times;
    forecast.openEnded ||=
      openEnded || callees.some(({ agent, tool, toolbox }) => toolbox || (agent.handler && !tool));
  }
  return forecast;
}

function estimateOf(target: Target): number | undefined {
  const { agent, mapping, model } = target;
  const constants = mapping.inputs.flatMap((input) =>
    input.kind === "with" ? [[input.name, input.value]] : [],
  );
  const inputs = { ...agent.defaults, ...Object.fromEntries(constants) };
  return estimate(pricingOf(target, inputs), outputsAskedFor(inputs, model?.info.inputSchema));
}

function changedKeys({ created }: History, input: unknown): Set<string> {
  const before = revealedBy(input, decode(created?.input ?? {}));
  if (!isRecord(before) || !isRecord(input)) return new Set();
  return new Set(
    Object.keys({ ...before, ...input }).filter((key) => hashOf(before[key]) !== hashOf(input[key])),
  );
}
