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

  const steps = stepsMatching(patternOfTakes(step, history), history);
  if (steps.length === 0)
    throw refuse(`Run ${id} has not come to a step "${step}", so there is no take to use.`);

  const { calls } = await reachOf(stopped, []);
  const edited = new Set(calls.filter(({ inputChanged }) => inputChanged).map(({ path }) => path));
  for (const path of steps) {
    const { length } = takes.of(path);
    const take = takes.of(path)[number - 1];
    if (!take)
      throw refuse(
        `${path} has ${length === 1 ? "1 take" : `${length} takes`}, so it has no take ${number}.`,
      );

    const fits =
      !edited.has(path) &&
      takes.fits(take, takes.latestKeys(path)) &&
      filesUnchanged(fileOpener(checked.openedFiles), take.success.files) &&
      !(await calledAgentWasEdited(services, take.success));
    if (!fits)
      throw refuse(
        `Take ${number} of ${path} was made from other inputs than the step now has. Go back to those inputs first.`,
      );
  }

  const { outdates } = await reachOf(stopped, steps);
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
