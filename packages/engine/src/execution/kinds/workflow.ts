import { isText } from "@replicate-agent/core/internal";
import { withGrant } from "../../calls/scopes.js";
import { checkWorkflow } from "../../compiler/check/check.js";
import { checkTarget } from "../../compiler/check/check-target.js";
import { previewOf } from "../../compiler/check/context.js";
import { startScope } from "../../compiler/expression-scope.js";
import { forecastGraph, readsChange } from "../../compiler/forecast.js";
import type { Plan } from "../../compiler/plan.js";
import { lookUpFor } from "../../compiler/planner.js";
import { NESTING_SETTINGS } from "../../workflow/common-options.js";
import type { WorkflowDefinition } from "../../workflow/graph.js";
import type { DefinedOptions } from "../../workflow/kind.js";
import type { StepKind } from "../kind.js";
import { outcomeOfWorkflow } from "../outcomes.js";
import { runGraph } from "../run-graph.js";
import { controlFlowKind, takesValueAsItIs } from "./shared/control-flow.js";

type WorkflowParameters = Pick<Plan, "output"> & Pick<WorkflowDefinition, "inputSchema" | "access">;

/** Runs another workflow as a step. Its one child is that workflow's plan, and what the step is given is that workflow's input. */
export const workflowKind: StepKind<"workflow", WorkflowParameters> = controlFlowKind({
  name: "workflow",
  options: { workflow: { form: "workflow", description: "Runs another workflow." } },
  settings: NESTING_SETTINGS,
  nameOf,
  draw: (options) => ({ label: `workflow ${nameOf(options)}` }),

  plan(options, planner, settings) {
    const called = lookUpFor(settings, "workflow", () => planner.calledWorkflow(options.workflow));
    const { inputSchema, access } = called;
    const target = planner.mappingTarget(nameOf(options), settings, inputSchema);
    const plan = planner.workflow(called);
    return { target, children: [plan], parameters: { output: plan.output, inputSchema, access } };
  },

  check({ target, children }, { scope, context, bound }) {
    const { pathOf } = (takesValueAsItIs(target) ? checkTarget(target, scope, context) : bound) ?? scope;
    const around = startScope(scope.previous.value, pathOf, scope.secret, scope.blanks);
    return previewOf(checkWorkflow(context, children[0] as Plan, around));
  },

  forecast({ children, parameters: { output } }, { scope, parametersEdited }) {
    const own = { ...scope, input: scope.previous, locals: {}, steps: new Map() };
    const last = forecastGraph(children[0] as Plan, own);
    const changed = output ? readsChange([output], { ...own, previous: last }) : last.changed();
    return { changed: changed || parametersEdited };
  },

  async run({ target, children }, { scope, position, execution }) {
    const plan = children[0] as Plan;
    const { pathOf } = await execution.boundInput(target);
    const around = startScope(await execution.input(target), pathOf, scope.secret, scope.blanks);
    const own = withGrant(position, plan.location, plan.workflow.access);
    return outcomeOfWorkflow(own, plan, await runGraph(own, plan, around), around);
  },
});

function nameOf({ workflow }: DefinedOptions<"workflow">): string {
  return isText(workflow) ? workflow : workflow.name;
}
