import { InputError } from "@replicate-agent/core";
import type { Plan } from "../../compiler/plan.js";
import type { History } from "../../journal/history.js";
import { byPath } from "../../journal/step-path.js";
import { callsSomething, StepPattern } from "../../journal/step-pattern.js";
import type { TakeChanges } from "../../journal/take-records.js";
import { decode } from "../../values/codec.js";
import { hashOf } from "../../values/hash.js";

// A run's redo and a batch's redo find their steps here.

export function badRedo(message: string): InputError {
  return new InputError(message, { code: "bad_redo" });
}

/** Finds the step that the user has named in today's workflow. */
export function patternToRedo(step: string, { outline }: Plan): StepPattern {
  const pattern = new StepPattern(step, outline, "bad_redo");
  if (callsSomething(pattern.step)) return pattern;
  throw badRedo(`Step "${step}" calls nothing, so it cannot be redone.`);
}

/** Gives the paths of the calling steps that match, and that are part of the run as it now stands. */
export function stepsMatching(pattern: StepPattern, { takes, passedOver }: History): string[] {
  return takes
    .paths()
    .filter((path) => pattern.matches(path) && !passedOver.has(path))
    .sort((a, b) => byPath({ step: a }, { step: b }));
}

/** Whether the step is already making a take with these changes. Nobody has seen that take, so it needs no other. */
export function isMakingTake(
  { takes, currentResults }: History,
  step: string,
  changes: TakeChanges,
): boolean {
  const waiting = takes.waitingRequest(step);
  if (currentResults.has(step) || waiting?.use !== undefined || (!waiting && takes.failures.has(step)))
    return false;
  const digest = ({ set = {}, note }: TakeChanges): string => hashOf([decode(set), note]);
  return digest(waiting ?? takes.latestRetake(step) ?? {}) === digest(changes);
}

/** Whether a person has rejected anything since the request with this id. A repeat of the request is then a new one. */
export function wasRejectedSince(
  { requests, questions: { rejectionCount } }: History,
  request: string,
): boolean {
  return (requests.get(request) ?? rejectionCount) < rejectionCount;
}
