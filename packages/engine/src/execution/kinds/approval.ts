import { InputError } from "@replicate-agent/core";
import { usableFiles } from "../../calls/usable-files.js";
import { evaluate, type Scope, valuesRead } from "../../compiler/expression-scope.js";
import { mappedValue } from "../../compiler/inputs/bind-input.js";
import type { WorkOf } from "../../compiler/plan.js";
import { hashOf } from "../../values/hash.js";
import { describeValue, textOf } from "../../values/text.js";
import { successOf } from "../outcomes.js";
import type { RunContext, Success } from "../position.js";

/** Passes the value through, or the item that is picked, once a person has approved. */
export async function runApproval(
  run: RunContext,
  step: string,
  { message, choose }: WorkOf<"approval">,
  scope: Scope,
): Promise<Success> {
  const choices = choose && evaluate(choose, scope);
  if (choose && !(Array.isArray(choices) && choices.length > 0)) {
    const got = Array.isArray(choices) ? "an empty list" : describeValue(choices);
    throw new InputError(`choose needs a list to pick from, but ${choose.source} is ${got}.`, {
      code: "type_mismatch",
    });
  }
  // A person can open a file, so here it may stand inside text, as its path.
  const shown = mappedValue(message, scope, textOf);
  const request = { step, message: textOf(shown), choices: choices as unknown[] | undefined };
  const judged = [request.choices ?? scope.flow.value, valuesRead(message.expressions, scope)];
  const key = hashOf([message.kind === "with" && message.value, ...run.journal.secrets.forKey(judged)]);
  if (!run.journal.history.answer(step, key)) await usableFiles(run, judged);
  const pick = await run.approvals.obtain(request, key, run.stops.halted);
  return pick === undefined
    ? successOf(scope.flow)
    : { status: "succeeded", value: request.choices?.[pick - 1] };
}
