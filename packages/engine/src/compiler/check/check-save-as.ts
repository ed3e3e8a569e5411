import { filesIn, InputError } from "@replicate-agent/core";
import { isText } from "@replicate-agent/core/internal";
import { withoutIndexes } from "../../journal/step-path.js";
import { foldName, leavesFolder, safePath } from "../../values/file-names.js";
import { textOf } from "../../values/text.js";
import type { ExpressionScope } from "../expression-scope.js";
import { withEmptyBlanks } from "../inputs/blanks.js";
import type { PlannedStep } from "../plan.js";
import type { CheckContext } from "./context.js";
import { checkPart } from "./context.js";
import { previewInput } from "./preview.js";
import { isPending } from "./samples.js";

/**
 * Refuses a `save_as` that is already known to lead out of its folder, or to be that of another file.
 *
 * @param output A sample of the step's value.
 */
export function checkSaveAs(
  context: CheckContext,
  step: PlannedStep,
  scope: ExpressionScope,
  output: unknown,
): void {
  const { id, location, saveAs } = step;
  if (!saveAs) return;
  context.read.add(id);
  const path = context.prefix + id;

  checkPart(context, location, "save_as", (observer) => {
    const value = previewInput(saveAs, withEmptyBlanks(saveAs.expressions, scope), observer);
    if (filesIn(value).length > 0) throw badName(`save_as needs text, but ${saveAs.value} is a file.`);
    if (isPending(value)) return;

    const name = textOf(value);
    if (leavesFolder(name)) throw badName(`save_as gives "${name}", which is outside the folder of results.`);
    if (safePath(name) === "") throw badName(`save_as gives "${name}", which cannot name a file.`);
    if (context.reach !== "surely") return;

    const key = `${foldName(safePath(name))}\0${typeOfFile(step, path, output)}`;
    const other = context.findings.savedNames.get(key);
    if (other && other.step !== path)
      throw badName(
        `${other.step} and ${path} would both be saved as "${name}". Give each a name of its own.`,
      );
    context.findings.savedNames.set(key, { step: path, name });
  });
}

/** Files of different types may share a name, as a picture and its caption do, since their extensions differ. */
function typeOfFile({ actions: [{ target }] }: PlannedStep, path: string, output: unknown): string {
  const { agent, model } = target;
  if (isText(output)) return "text";
  return agent.outputType ?? model?.info.outputType ?? (model && agent.model) ?? withoutIndexes(path);
}

function badName(message: string): InputError {
  return new InputError(message, { code: "bad_save_as" });
}
