import { messageOf } from "@replicate-agent/core";
import type { RunScope } from "../calls/scopes.js";
import type { ExpressionScope } from "../compiler/expression-scope.js";
import { mappedValue } from "../compiler/inputs/bind-input.js";
import { withEmptyBlanks } from "../compiler/inputs/blanks.js";
import type { PlannedStep } from "../compiler/plan.js";
import { SAVE_AS_NOTE } from "../journal/saved-names.js";
import { isExpected } from "../values/errors.js";
import { textOf } from "../values/text.js";

/** Journals the name for the result of a step that has succeeded. A name that cannot be worked out never fails the step. */
export function noteSavedName(
  { journal, notice }: RunScope,
  path: string,
  { saveAs }: PlannedStep,
  scopeOf: () => ExpressionScope,
): void {
  let name: string | null = null;
  try {
    if (saveAs) name = textOf(mappedValue(saveAs, withEmptyBlanks(saveAs.expressions, scopeOf())));
  } catch (error) {
    if (!isExpected(error)) throw error;
    notice(`The save_as of ${path} failed, so its files get their usual names. ${messageOf(error)}`, path);
  }

  const before = journal.history.note(path, SAVE_AS_NOTE) ?? null;
  if (before !== (name && journal.encodeInput(name))) journal.note(path, SAVE_AS_NOTE, name);
}
