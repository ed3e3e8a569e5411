import { randomUUID } from "node:crypto";
import { InputError } from "@replicate-agent/core";
import { calledAgentWasEdited } from "../../compiler/resolve.js";
import { patternOfTakes } from "../../journal/takes.js";
import { fileOpener, filesUnchanged } from "../../values/local-file.js";
import type { Preparation, StoppedRun } from "../resume.js";
import { reachOf } from "./reach.js";
import { stepsMatching } from "./redo-steps.js";
import type { UseOptions } from "./types.js";

/** Checks that the steps can go back to an earlier take, and gives the function that journals the request. */
export async function planUse(stopped: StoppedRun, { step, take: number }: UseOptions): Promise<Preparation> {
  const { id, services, history, checked } = stopped;
  const { takes } = history;
  const refuse = (message: string): InputError => new InputError(message, { code: "bad_take" });

  const matched = stepsMatching(patternOfTakes(step, history), history);
  if (matched.length === 0)
    throw refuse(`Run ${id} has not come to a step "${step}", so there is no take to use.`);

  const { calls, outdates: changedAnyway } = await reachOf(stopped, []);
  const edited = new Set(calls.filter(({ inputChanged }) => inputChanged).map(({ path }) => path));
  const problemOf = async (path: string): Promise<string | undefined> => {
    const { length } = takes.of(path);
    const take = takes.of(path)[number - 1];
    if (!take)
      return `${path} has ${length === 1 ? "1 take" : `${length} takes`}, so it has no take ${number}.`;

    const fits =
      !edited.has(path) &&
      takes.fits(take, takes.latestKeys(path)) &&
      filesUnchanged(fileOpener(checked.openedFiles), take.success.files) &&
      !(await calledAgentWasEdited(services, take.success));
    if (fits) return undefined;
    return `Take ${number} of ${path} was made from other inputs than the step now has. First go back to the take of the earlier step, or to the definition, that gave it those.`;
  };

  const problems = await Promise.all(matched.map(problemOf));
  const steps = matched.filter((_, at) => problems[at] === undefined);
  const { outdates } = await reachOf(stopped, steps);
  // In a group, a step that reads one of the others follows that one back.
  const following = new Set(outdates);
  for (const path of changedAnyway) following.delete(path);
  const problem = problems.find((each, at) => each !== undefined && !following.has(matched[at] as string));
  if (problem !== undefined) throw refuse(problem);

  return ({ journal }) =>
    journal.commit({
      type: "take.requested",
      request: randomUUID(),
      steps,
      use: number,
      outdates,
      alone: true,
    });
}
