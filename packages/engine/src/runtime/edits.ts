import { DefinitionError } from "@replicate-agent/core";
import { listOf } from "@replicate-agent/core/internal";
import { outlineAfter } from "../compiler/format-1.js";
import { calledAgentWasEdited } from "../compiler/resolve.js";
import { byStaticPath } from "../journal/outline.js";
import type { ApprovalAnswered } from "../journal/records.js";
import { withoutIndexes } from "../journal/step-path.js";
import { hashOf } from "../values/hash.js";
import { fileOpener, filesUnchanged } from "../values/local-file.js";
import type { StoppedRun } from "./resume.js";
import { reachOf } from "./takes/reach.js";

// After an edit, carrying a run on may buy its finished steps again. Only a person who asks for a resume decides that.

/** Refuses a run whose definitions have changed in any way since it stopped. */
export async function assertUnedited(stopped: StoppedRun): Promise<void> {
  if (await isEdited(stopped))
    throw changed(
      `The definitions of run ${stopped.id}, or files that it has read, have changed since it stopped.`,
    );
}

/** Refuses a run in which an edit has outdated a model's result. An edit of a step that has not run is let through. */
export async function assertResultsHold(stopped: StoppedRun): Promise<void> {
  if (!(await isEdited(stopped))) return;
  const { calls } = await reachOf(stopped, []);
  const again = calls.filter(
    ({ path, action }) =>
      stopped.history.currentResults.has(path) && action.callees.some(({ tool }) => !tool),
  );
  if (again.length === 0) return;
  const steps = listOf([...new Set(again.map(({ staticPath }) => staticPath))]);
  throw changed(
    `The workflow was edited after run ${stopped.id} asked this, so going on would buy ${steps} again. Nothing was changed.`,
  );
}

/** Refuses a rejection if an edit has given the definition of a step that it would redo to another step. */
export function assertRedoIsClear({ id, history, checked }: StoppedRun, rejection: ApprovalAnswered): void {
  const [before, after] = [history.outlineSteps, byStaticPath(checked.plan.outline)];
  for (const step of (history.questions.latest.get(rejection.step)?.redo ?? []).map(withoutIndexes)) {
    const definition = before.get(step)?.definition;
    if (after.get(step)?.definition === definition) continue;
    const [moved] =
      [...after].find(
        ([path, now]) => now.definition === definition && before.get(path)?.definition !== definition,
      ) ?? [];
    if (moved)
      throw changed(
        `Since run ${id} asked this, step ${step} may have become ${moved}, so it is not clear which to redo. Nothing was changed.`,
      );
  }
}

async function isEdited({ services, history, checked }: StoppedRun): Promise<boolean> {
  if (hashOf(outlineAfter(history.outlineSteps, checked.plan)) !== hashOf(history.outline)) return true;
  const openFile = fileOpener(checked.openedFiles);
  for (const result of history.currentResults.values())
    if (!filesUnchanged(openFile, result.files) || (await calledAgentWasEdited(services, result)))
      return true;
  return false;
}

function changed(problem: string): Error {
  return new DefinitionError(`${problem} Resume it to go on with today's definitions.`, {
    code: "definitions_changed",
  });
}
