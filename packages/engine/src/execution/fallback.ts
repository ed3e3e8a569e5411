import { randomBytes } from "node:crypto";
import type { RunScope } from "../calls/scopes.js";
import { definitionWithin, digestOf } from "../compiler/digest.js";
import type { PlannedAction } from "../compiler/plan.js";
import type { FallbackUse } from "../journal/attempt-history.js";
import type { StepRetrying } from "../journal/records.js";
import { keyWithRetake } from "../journal/take-keys.js";
import { hashOf } from "../values/hash.js";
import { claimSubstitute, fingerprintOf, inputHashesOf } from "./fingerprint.js";
import type { StepExecution } from "./step-execution.js";

// A fallback's result stands in for one request of the step's own agent. It holds for as long as that request is the
// same, and no longer. The fallback's own key cannot show this, since the fallback may have inputs of its own.

/** What earlier passes say about a step's fallback. */
export type FallbackState =
  /** The step's own agent has not failed with this input, so nothing that the fallback has made counts. */
  | "unused"
  /** What the fallback has made counts. If there is nothing, the step begins with its own action. */
  | "usable"
  /** The fallback has taken over, so the step's own action is not tried again. */
  | "chosen";

/** Finds out whether the step has gone to its fallback for this input. If it had another key then, this is journalled. */
export async function recallFallback(
  run: RunScope,
  own: PlannedAction,
  fallback: PlannedAction,
  execution: StepExecution,
): Promise<FallbackState> {
  const { history } = run.journal;
  const { attempts } = history;
  const { path } = execution;

  const stands = ({ step, keys, hasFailed }: FallbackUse): boolean =>
    !hasFailed && !keys.some((key) => history.success(step, key));
  const keys = keysOf(own, execution);
  const known = attempts.fallbackAfter(path, keys);
  if (known) return stands(known) ? "chosen" : "usable";

  const hasBegun = keys.some((key) => history.success(path, key) || history.calls.of(path, key).length > 0);
  if (!hasBegun && history.passes > 1 && !attempts.fallbacks.isEmpty) {
    const replaces = await replacedBy(run, own, execution);
    const earlier = await claimSubstitute(run, path, attempts.fallbacks.get(replaces.fingerprint), stands);
    if (earlier) {
      run.journal.append(turnTo(fallback, execution, { ...replaces, id: earlier.id }));
      return "chosen";
    }
  }
  return attempts.hasUnkeyedFallback(path) ? "usable" : "unused";
}

/** Gives the record of a step's turn to its fallback, after its own action has failed. */
export async function fallbackRecord(
  run: RunScope,
  own: PlannedAction,
  fallback: PlannedAction,
  execution: StepExecution,
): Promise<StepRetrying> {
  return turnTo(fallback, execution, await replacedBy(run, own, execution));
}

function turnTo(
  { target }: PlannedAction,
  execution: StepExecution,
  replaces: StepRetrying["replaces"],
): StepRetrying {
  const key = execution.keyOf(target);
  return { type: "step.retrying", step: execution.path, key, work: 1, attempt: 0, replaces };
}

async function replacedBy(
  run: RunScope,
  own: PlannedAction,
  execution: StepExecution,
): Promise<NonNullable<StepRetrying["replaces"]>> {
  const target = own.callees[0] ?? own.target;
  const fingerprint = fingerprintOf(target, await inputHashesOf(run, execution, target));
  return {
    id: randomBytes(6).toString("hex"),
    keys: keysOf(own, execution),
    fingerprint: keyWithRetake(
      own.callees.length > 0 ? fingerprint : withContents(fingerprint, own, execution),
      execution.retakeId,
    ),
  };
}

function keysOf(own: PlannedAction, execution: StepExecution): string[] {
  if (own.callees.length === 0) return [withContents(execution.keyOf(own.target), own, execution)];
  return own.callees.map((target) => execution.keyOf(target));
}

/** A group's key and fingerprint cover only its input, so the steps inside it and the values that they read are added. */
function withContents(hash: string, group: PlannedAction, execution: StepExecution): string {
  return hashOf([hash, digestOf(definitionWithin(group)), execution.hashOfValuesReadWithin(group)]);
}
