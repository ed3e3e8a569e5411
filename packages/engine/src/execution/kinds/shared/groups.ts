import type { NonSuccess } from "../../../calls/outcome.js";
import { membersOf } from "../../../compiler/step-value.js";
import type { GroupSettings } from "../../../workflow/declaration.js";
import type { Outcomes, StepOutcome } from "../../outcomes.js";
import { isNonSuccess, nonSuccessOf } from "../../outcomes.js";
import type { Position } from "../../position.js";
import { isolated } from "../../position.js";
import type { RunningStep } from "./control-flow.js";

// What the groups share: members that run at once, and a policy for those that fail.

/** A member that has begun takes memory even while it only waits for a slot, so a long list is begun bit by bit. */
const MEMBERS_AT_ONCE = 1000;

export interface GroupParameters {
  readonly collectsErrors: boolean;
  readonly maxConcurrency: number | undefined;
}

export function groupParameters({ errorPolicy, maxConcurrency }: GroupSettings): GroupParameters {
  return { collectsErrors: errorPolicy === "collect_errors", maxConcurrency };
}

/** How many items or cells run at once. The default never leaves a call slot unused. */
export function limitOf({ run }: Position, { maxConcurrency }: GroupParameters): number {
  return maxConcurrency ?? Math.max(MEMBERS_AT_ONCE, run.runtime.slots.concurrency);
}

/** The position of one member, whose failure halts no other member. */
export function memberPosition(
  position: Position,
  path: string,
  { collectsErrors }: GroupParameters,
  name?: string,
): Position {
  return isolated(
    position,
    path,
    position.failureHandling ?? (collectsErrors ? "until_retried" : undefined),
    name,
  );
}

/** The other members finish before a member's failure counts. With `collect_errors`, it counts only if all have failed. */
export function nonSuccessOfGroup(
  { position, path }: RunningStep,
  outcomes: Outcomes,
  { collectsErrors }: GroupParameters,
  noun: string,
): NonSuccess | undefined {
  const nonSuccess = nonSuccessOf(position, outcomes, true);
  if (nonSuccess?.status !== "failed") return nonSuccess;

  const { error } = nonSuccess;
  const failures = outcomes.filter(isNonSuccess);
  const ran = outcomes.filter((outcome) => outcome?.status !== "skipped").length;
  const counted = `${failures.length} of ${ran} ${noun} failed`;
  if (collectsErrors && failures.length < ran) {
    position.run.notice(`${counted}, and give None. The first was ${error.step}: ${error.message}`, path);
    return undefined;
  }

  const retryable = failures.some((failure) => failure.error.retryable);
  return {
    status: "failed",
    error: { ...error, retryable, message: `${counted}. The first was ${error.step}: ${error.message}` },
  };
}

/** A member that failed or was skipped gives `null`. */
export function valueOfMember(outcome: StepOutcome | undefined): unknown {
  return outcome?.status === "succeeded" ? outcome.value : null;
}

export function allMembers(outcomes: Outcomes): unknown[] {
  return outcomes.flatMap((outcome) => (outcome?.status === "succeeded" ? membersOf(outcome) : []));
}
