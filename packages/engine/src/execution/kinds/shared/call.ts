import { checkTarget } from "../../../compiler/check/check-target.js";
import { previewOf } from "../../../compiler/check/context.js";
import { sampleOutput } from "../../../compiler/check/samples.js";
import type { ForecastResult, ForecastStep } from "../../../compiler/forecast.js";
import { withTake } from "../../../compiler/inputs/take-changes.js";
import type { CompiledKind } from "../../../compiler/kind.js";
import type { PlannedAction } from "../../../compiler/plan.js";
import { withoutIndexes } from "../../../journal/step-path.js";
import { attemptTarget } from "../../agents/attempt-target.js";
import type { RunnableKind } from "../../kind.js";

/** How a step that calls one agent or one tool is checked, forecast and run. */
export const ONE_CALL: Pick<CompiledKind, "name" | "check" | "forecast"> & RunnableKind = {
  name: "call",

  check({ target }, _path, scope, context) {
    checkTarget(target, withTake(scope, target), context);
    return target.unavailable ? undefined : previewOf(sampleOutput(target));
  },

  forecast: forecastCall,

  run: ({ target }, attempt) => attemptTarget(target, attempt),
};

export function forecastCall(
  action: PlannedAction,
  { path, scope, inputs, inputChanged, isDue }: ForecastStep,
): ForecastResult {
  const { due, times, openEnded } = scope;
  const changed = isDue || inputChanged;
  const item = scope.locals.item?.value;
  if (changed)
    due.push({
      path,
      staticPath: withoutIndexes(path),
      item,
      inputChanged,
      action,
      inputs,
      times,
      openEnded,
    });
  return { changed };
}
