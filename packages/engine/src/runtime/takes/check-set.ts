import { isRecord, messageOf } from "@replicate-agent/core";
import { conformSet } from "../../compiler/inputs/take-changes.js";
import type { PlannedAction } from "../../compiler/plan.js";
import type { Target } from "../../compiler/target.js";
import { toData } from "../../values/data.js";
import { isExpected } from "../../values/errors.js";
import { inputPaths } from "../../values/input-paths.js";
import { file } from "../../values/local-file.js";
import type { StoppedRun } from "../resume.js";
import { badRedo } from "./redo-steps.js";

type Inputs = Readonly<Record<string, unknown>>;

/**
 * Checks the inputs that a redo replaces against each of these actions, and gives them as the first would send them.
 * Of the agents that a route may pick, one has to accept them. The run learns the secrets among them.
 */
export function checkSet(
  { checked }: StoppedRun,
  actions: Iterable<PlannedAction>,
  given: Inputs,
  noPaths: boolean | undefined,
): Inputs {
  const { secrets, settings, input } = checked;
  const set = toData(given, "set") as Inputs;
  const pathOf = inputPaths(process.cwd(), noPaths ? [] : settings.allowDirs);
  const names = isRecord(input) ? Object.keys(input) : [];

  const conformFor = ([target, ...others]: readonly Target[]): Inputs => {
    const { agent, model } = target as Target;
    secrets.addFromInput(set, agent.inputSchema, model?.info.inputSchema);
    try {
      return conformSet(target as Target, set, names, (text) => file(pathOf(text)));
    } catch (error) {
      if (!isExpected(error)) throw error;
      if (others.length > 0) return conformFor(others);
      throw badRedo(secrets.hide(messageOf(error)));
    }
  };
  const [conformed = set] = Array.from(actions, ({ callees }) => conformFor(callees));
  return conformed;
}
