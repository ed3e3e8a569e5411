import { isRecord } from "@replicate-agent/core";
import type { RunScope } from "../../calls/scopes.js";
import type { Change, DueCall } from "../../compiler/forecast.js";
import { dueCalls } from "../../compiler/forecast.js";
import { outlineAfter } from "../../compiler/format-1.js";
import { expectedCostOf, hasUnknownAmount } from "../../compiler/pricing.js";
import { calledAgentWasEdited } from "../../compiler/resolve.js";
import type { History } from "../../journal/history.js";
import { byStaticPath } from "../../journal/outline.js";
import { decode } from "../../values/codec.js";
import { hashOf } from "../../values/hash.js";
import { filesUnchanged } from "../../values/local-file.js";
import { revealedBy } from "../../values/secrets.js";
import type { BatchPass } from "./validate-rows.js";

export interface RowForecast {
  readonly nanos: number;
  readonly unpriced: number;
  /** How many calls of models there are, with a price or without. */
  readonly calls: number;
  readonly openEnded: boolean;
}

export interface RowState extends Pick<Change, "redone" | "onChange"> {
  readonly input: unknown;
  readonly history: History;
  readonly hasSucceeded: boolean;
  readonly openFile: RunScope["openFile"];
}

/** Gives the calls that a row is expected to make. */
export async function callsDue(
  { services, plan }: Pick<BatchPass, "services" | "plan">,
  { input, history, hasSucceeded, redone, onChange, openFile }: RowState,
): Promise<DueCall[]> {
  const stale = new Set<string>();
  for (const [path, result] of history.currentResults) {
    // If the input's folder has changed, the same files in the new folder count too.
    const { files } = history.successesOf(path).findLast(({ key }) => key === result.key) ?? result;
    if (!filesUnchanged(openFile, files) || (await calledAgentWasEdited(services, result))) stale.add(path);
  }
  const steps = byStaticPath(outlineAfter(history.outlineSteps, plan));
  const past = { history, hasSucceeded, steps, stale };
  return dueCalls(plan, {
    input,
    keys: changedKeys(history, input),
    followsConditions: true,
    redone,
    onChange,
    past,
  });
}

/**
 * Prices these calls. It takes conditions to hold, loops to reach their limits, and no fallback to be needed.
 *
 * @param replacedInputs Gives the inputs that a redo replaces in a call.
 */
export function forecastOf(
  calls: readonly DueCall[],
  replacedInputs?: (call: DueCall) => object | undefined,
): RowForecast {
  const forecast = { nanos: 0, unpriced: 0, calls: 0, openEnded: false };
  for (const call of calls) {
    const { action, inputs, times, openEnded } = call;
    const { target, callees } = action;
    if (target.prefix === "fallback.") continue;
    const estimates = callees
      .filter(({ model }) => model)
      .map((callee) => expectedCostOf(callee, { ...inputs, ...replacedInputs?.(call) }));
    const known = estimates.filter((nanos) => nanos !== undefined);
    forecast.nanos += times * Math.max(0, ...known);
    if (estimates.length > 0) forecast.calls += times;
    if (known.length < estimates.length) forecast.unpriced += times;
    forecast.openEnded ||=
      openEnded ||
      hasUnknownAmount(inputs) ||
      callees.some(({ agent, tool, toolbox }) => toolbox || (agent.handler && !tool));
  }
  return forecast;
}

function changedKeys({ created }: History, input: unknown): Set<string> {
  const before = revealedBy(input, decode(created?.input ?? {}));
  if (!isRecord(before) || !isRecord(input)) return new Set();
  return new Set(
    Object.keys({ ...before, ...input }).filter((key) => hashOf(before[key]) !== hashOf(input[key])),
  );
}

/** Leaves out the calls that a stopped run has already paid for, whose answers have only to be fetched or used. */
export function unpaidOf(calls: readonly DueCall[], history: History): DueCall[] {
  const paid = history.calls
    .unsettled()
    .filter(({ handle, end }) => (end ? end.status === "succeeded" : handle !== undefined));
  const paths = new Set(paid.map(({ intent }) => intent.step));
  return calls.filter(({ path, inputChanged }) => inputChanged || !paths.has(path));
}
