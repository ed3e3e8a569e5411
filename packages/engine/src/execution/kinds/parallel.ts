import { checkGraph } from "../../compiler/check/check.js";
import { previewOf } from "../../compiler/check/context.js";
import { ANYTHING } from "../../compiler/check/samples.js";
import { forecastGraph } from "../../compiler/forecast.js";
import type { PlannedGraph } from "../../compiler/plan.js";
import { keyedById } from "../../compiler/plan.js";
import { GROUP_OPTIONS, NESTING_SETTINGS } from "../../workflow/common-options.js";
import type { StepKind } from "../kind.js";
import { nonSuccessOf, viewsAt } from "../outcomes.js";
import type { Position } from "../position.js";
import { runGraph } from "../run-graph.js";
import { controlFlowKind } from "./shared/control-flow.js";
import type { GroupParameters } from "./shared/groups.js";
import {
  allMembers,
  groupParameters,
  memberPosition,
  nonSuccessOfGroup,
  valueOfMember,
} from "./shared/groups.js";

/** Runs each of its steps on the same input. Its value is keyed by id, with `None` for a step that failed or was skipped. */
export const parallelKind: StepKind<"parallel", GroupParameters> = controlFlowKind({
  name: "parallel",
  options: {
    parallel: { form: "steps", shape: "dag", description: "Runs these steps at once." },
    ...GROUP_OPTIONS,
  },
  settings: NESTING_SETTINGS,
  exposesSteps: true,
  draw: () => ({ label: "parallel" }),

  plan: (options, planner) => ({
    children: [planner.graph(options.parallel)],
    parameters: groupParameters(options),
  }),

  check({ children }, { scope, context }) {
    const body = children[0] as PlannedGraph;
    const { views, outputs } = checkGraph(context, body, scope);
    // A step with a condition may turn out to be missing, and a nested group gives its own members in place of itself.
    const isForeseeable = body.steps.every(
      ({ condition, actions: [own] }) => !condition && own.callees.length > 0,
    );
    return {
      ...previewOf(keyedById(body, outputs), { members: isForeseeable ? outputs : [ANYTHING] }),
      views,
    };
  },

  forecast: ({ children }, { scope }) => ({
    changed: forecastGraph(children[0] as PlannedGraph, scope).changed(),
  }),

  async run({ children, parameters }, step) {
    const body = children[0] as PlannedGraph;
    const { path, scope, position } = step;
    const { collectsErrors, maxConcurrency: limit } = parameters;
    const positionOf = (from: Position, index: number): Position =>
      memberPosition(from, path, parameters, `${path} ${index}`);

    const outcomes = await runGraph(position, body, scope, {
      limit,
      positionOf: collectsErrors ? positionOf : undefined,
    });
    const nonSuccess = collectsErrors
      ? nonSuccessOfGroup(step, outcomes, parameters, "steps")
      : nonSuccessOf(position, outcomes);
    return (
      nonSuccess ?? {
        status: "succeeded",
        value: keyedById(body, outcomes.map(valueOfMember)),
        members: allMembers(outcomes),
        inner: viewsAt(body, outcomes, outcomes.length),
      }
    );
  },
});
