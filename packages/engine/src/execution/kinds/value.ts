import type { CompiledExpression } from "@replicate-agent/dsl";
import { checkPart, previewOf } from "../../compiler/check/context.js";
import { preview } from "../../compiler/check/preview.js";
import { evaluate, readsOnlyTrusted } from "../../compiler/expression-scope.js";
import { knownValue, readsChange } from "../../compiler/forecast.js";
import { compileExpression } from "../../workflow/expressions.js";
import type { StepKind } from "../kind.js";
import { controlFlowKind } from "./shared/control-flow.js";

/** Computes a value from an expression, for free. */
export const valueKind: StepKind<"value", { readonly value: CompiledExpression }> = controlFlowKind({
  name: "value",
  options: { value: { form: "expression", description: "Computes a value, for free." } },
  settings: ["outputSchema"],
  draw: ({ value }) => ({ label: value }),

  plan: ({ value }) => ({ parameters: { value: compileExpression(value) } }),

  check({ target, parameters: { value } }, { scope, context }) {
    const sample = checkPart(context, target.location, "value", (observer) =>
      preview(value, scope, observer),
    );
    return previewOf(sample, { trusted: readsOnlyTrusted([value], scope) });
  },

  forecast: ({ parameters: { value } }, { scope, isDue, parametersEdited }) => ({
    changed: isDue || parametersEdited || readsChange([value], scope),
    value: knownValue(value, scope),
  }),

  async run({ parameters: { value } }, { scope }) {
    return { status: "succeeded", value: evaluate(value, scope), trusted: readsOnlyTrusted([value], scope) };
  },
});
