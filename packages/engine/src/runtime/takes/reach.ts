import { AWAITING_APPROVAL } from "../../calls/approvals.js";
import type { DueCall } from "../../compiler/forecast.js";
import type { History } from "../../journal/history.js";
import { fileOpener } from "../../values/local-file.js";
import { callsDue } from "../batch/forecast.js";
import type { StoppedRun } from "../resume.js";

/** What follows from other takes of some steps. */
export interface Reach {
  readonly calls: readonly DueCall[];
  /** The paths of the steps whose values may change. */
  readonly outdates: readonly string[];
}

/** @param withUnfinished Whether to count the steps that have no result yet, although they read nothing that changes. */
export async function reachOf(
  { services, history, checked: { plan, input, openedFiles } }: StoppedRun,
  steps: readonly string[],
  withUnfinished: boolean = false,
): Promise<Reach> {
  const outdates: string[] = [];
  const calls = await callsDue(
    { services, plan },
    {
      input,
      history,
      hasSucceeded: !withUnfinished,
      redone: new Set(steps),
      onChange: (path) => outdates.push(path),
      openFile: fileOpener(openedFiles),
    },
  );
  return { calls, outdates };
}

/** Whether the run's latest pass went as far as it could without a person. */
export function isAtRest({ ending }: History): boolean {
  const code = ending?.error?.code;
  return ending?.status === "succeeded" || code === AWAITING_APPROVAL || code === "rejected_by_person";
}
