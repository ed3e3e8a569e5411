import { InputError } from "@replicate-agent/core";
import type { CompiledExpression } from "@replicate-agent/dsl";
import { usableFiles } from "../../calls/usable-files.js";
import { checkPart, previewOf, readPrevious } from "../../compiler/check/context.js";
import { preview } from "../../compiler/check/preview.js";
import type { ExpressionScope } from "../../compiler/expression-scope.js";
import { evaluate, noSteps, valuesRead } from "../../compiler/expression-scope.js";
import { readsChange } from "../../compiler/forecast.js";
import { mappedValue } from "../../compiler/inputs/bind-input.js";
import { hashOf } from "../../values/hash.js";
import { describeValue, textOf } from "../../values/text.js";
import type { MappedInput } from "../../workflow/expressions.js";
import { compileOptional, compileWith } from "../../workflow/expressions.js";
import type { StepKind } from "../kind.js";
import { successOf } from "../outcomes.js";
import { controlFlowKind } from "./shared/control-flow.js";
import { previewList, sampleItem } from "./shared/lists.js";

interface ApprovalParameters {
  readonly message: MappedInput & { readonly source: string };
  readonly choose: CompiledExpression | undefined;
}

/** Waits for a person. It then passes the previous value on, or the item that the person has picked. */
export const approvalKind: StepKind<"approval", ApprovalParameters> = controlFlowKind({
  name: "approval",
  options: {
    approval: { form: "template", description: "Waits for a person, who is shown this message." },
    choose: { form: "expression", description: "With approval: a list from which the person picks." },
  },
  settings: [],
  draw: ({ choose }) => ({ label: choose ? `choose from ${choose}` : "approval", waitsForPerson: true }),

  plan: ({ approval, choose }) => ({
    parameters: {
      message: { ...compileWith("approval", approval), source: approval },
      choose: compileOptional(choose),
    },
  }),

  check({ target: { location }, parameters: { message, choose } }, step) {
    const { scope, context } = step;
    for (const expression of message.expressions)
      checkPart(context, location, "approval", (observer) => preview(expression, scope, observer));
    if (choose) return previewOf(sampleItem(previewList(choose, "choose", location, step)));

    readPrevious(context);
    return { result: scope.previous, views: noSteps };
  },

  forecast({ parameters: { choose } }, { scope, isDue, parametersEdited }) {
    if (choose) return { changed: isDue || parametersEdited || readsChange([choose], scope) };
    return { changed: isDue || scope.previous.changed(), value: scope.previous.value };
  },

  async run({ parameters: { message, choose } }, { path, scope, position }) {
    const { run, cancellation } = position;
    const choices = choose && choicesFrom(choose, scope);
    // A person can open a file, so here a file may stand inside text, as its path.
    const request = { step: path, message: textOf(mappedValue(message, scope, textOf)), choices };

    const judged = [choices ?? scope.previous.value, valuesRead(message.expressions, scope)];
    const key = hashOf([message.source, ...run.journal.secrets.forKey(judged)]);
    if (!run.journal.history.answer(path, key)) await usableFiles(run, judged);

    const pick = await run.approvals.obtain(request, key, cancellation.halted);
    return pick === undefined
      ? successOf(scope.previous)
      : { status: "succeeded", value: choices?.[pick - 1] };
  },
});

function choicesFrom(choose: CompiledExpression, scope: ExpressionScope): unknown[] {
  const choices = evaluate(choose, scope);
  if (Array.isArray(choices) && choices.length > 0) return choices;
  const got = Array.isArray(choices) ? "an empty list" : describeValue(choices);
  throw new InputError(`choose needs a list to pick from, but ${choose.source} is ${got}.`, {
    code: "type_mismatch",
  });
}
