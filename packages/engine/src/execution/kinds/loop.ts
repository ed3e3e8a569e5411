import { InputError } from "@replicate-agent/core";
import type { CompiledExpression } from "@replicate-agent/dsl";
import { checkGraph, checkStep, UNKNOWN_STEP } from "../../compiler/check/check.js";
import { pastCondition } from "../../compiler/check/check-conditions.js";
import { atMost, checkPart, onAnyRound } from "../../compiler/check/context.js";
import { preview } from "../../compiler/check/preview.js";
import { ANYTHING } from "../../compiler/check/samples.js";
import type { PlannedCondition } from "../../compiler/conditions.js";
import type { ExpressionScope, StepView } from "../../compiler/expression-scope.js";
import { evaluate } from "../../compiler/expression-scope.js";
import { forecastGraph, forecastValue, hasResults, knownResult } from "../../compiler/forecast.js";
import type { PlannedGraph, PlannedStep } from "../../compiler/plan.js";
import type { StepValue } from "../../compiler/step-value.js";
import { describeValue } from "../../values/text.js";
import { NESTING_SETTINGS } from "../../workflow/common-options.js";
import { compileOptional } from "../../workflow/expressions.js";
import { linkBetween, nameOfCallback } from "../../workflow/graph.js";
import { holds } from "../conditions.js";
import type { StepKind } from "../kind.js";
import type { Outcomes, Success } from "../outcomes.js";
import { finalValue, nonSuccessOf, scopeAt, successOf, viewsAt } from "../outcomes.js";
import { runGraph } from "../run-graph.js";
import { controlFlowKind } from "./shared/control-flow.js";

interface LoopParameters {
  readonly until: PlannedCondition | undefined;
  readonly maxIterations: number;
  readonly best: CompiledExpression | undefined;
}

const DEFAULT_ROUNDS = 3;

/** Runs rounds until its condition holds or its limit is reached. Each round starts from the value of the round before. */
export const loopKind: StepKind<"loop", LoopParameters> = controlFlowKind({
  name: "loop",
  options: {
    loop: {
      form: "fields",
      description: "Repeats steps.",
      fields: {
        steps: { form: "steps", shape: "sequence", required: true },
        until: { form: "condition", description: "Ends the loop. It is tested after each round." },
        maxIterations: { form: "positive", description: "The most rounds. Default 3." },
        best: {
          form: "expression",
          description: "Scores a round. Later steps see the round with the highest score.",
        },
      },
    },
  },
  settings: NESTING_SETTINGS,
  exposesSteps: true,

  draw: ({ loop: { steps, until, maxIterations = DEFAULT_ROUNDS } }) => ({
    label: `up to ${maxIterations} rounds${until ? ` until ${nameOfCallback(until)}` : ""}`,
    links: [linkBetween(steps, steps, "again")],
  }),

  plan: ({ loop: { steps, until, maxIterations = DEFAULT_ROUNDS, best } }, planner) => ({
    children: [planner.graph(steps)],
    parameters: { until: planner.condition(until), maxIterations, best: compileOptional(best) },
  }),

  check({ target: { location }, children, parameters: { until, best, maxIterations } }, step) {
    const body = children[0] as PlannedGraph;
    const { scope } = step;
    const context = { ...step.context, prefix: `${step.path}[0]/` };
    const roundScope = (view: (id: string) => StepView, previous: StepValue): ExpressionScope => ({
      ...scope,
      previous,
      locals: { ...scope.locals, iteration: { value: ANYTHING, trusted: true } },
      steps: (ids) => ({ ...scope.steps(ids), ...body.ancestry.views(body.steps.length, ids, view) }),
    });

    const { result, views } = onAnyRound(
      checkGraph(
        context,
        body,
        roundScope(() => UNKNOWN_STEP, scope.previous),
      ),
    );
    const after = roundScope((id) => views()[id] ?? UNKNOWN_STEP, result);
    pastCondition(context, until, location, after, "loop.until");
    if (best) checkPart(context, location, "loop.best", (observer) => preview(best, after, observer));

    // The first step also has to accept what the last step gives.
    const first = body.steps[0] as PlannedStep;
    if (maxIterations > 1 && first.actions[0].callees.length > 0)
      checkStep(atMost(context, "perhaps"), first, after);
    return { result, views };
  },

  /** The rounds that have run are followed one by one. If the loop may go on after them, it is taken to reach its limit. */
  forecast({ children, parameters: { until, maxIterations } }, { path, scope, parametersEdited }) {
    const body = children[0] as PlannedGraph;
    let own = scope;
    let changed = false;
    let round = 0;
    let mayGoOn = true;

    for (; round < maxIterations && hasResults(body, `${path}[${round}]/`, scope); round += 1) {
      const locals = { ...scope.locals, iteration: forecastValue(false, round) };
      const previous = forecastGraph(body, { ...own, prefix: `${path}[${round}]/`, locals });
      own = { ...own, locals, previous };
      changed ||= previous.changed();

      const ends = until ? knownResult(until, `${path}[${round}]`, own) : false;
      if (ends === true) return { changed: changed || parametersEdited };
      mayGoOn = ends === false || changed || parametersEdited || scope.mayStart;
    }

    if (round < maxIterations && mayGoOn) {
      const rest = {
        ...own,
        prefix: `${path}[${round}]/`,
        times: scope.times * (maxIterations - round),
        mayStart: scope.mayStart || round > 0,
        locals: { ...scope.locals, iteration: forecastValue(false) },
      };
      changed = forecastGraph(body, rest).changed() || changed;
    }
    return { changed: changed || parametersEdited };
  },

  async run({ children, parameters: { until, maxIterations, best } }, { path, scope, position }) {
    const body = children[0] as PlannedGraph;
    const end = body.steps.length;
    let outcomes: Outcomes = [];
    let { previous } = scope;
    let kept: { readonly success: Success; readonly score: number } | undefined;

    for (let iteration = 0; iteration < maxIterations; iteration += 1) {
      const round = `${path}[${iteration}]`;
      const locals = { ...scope.locals, iteration: { value: iteration, trusted: true } };
      const around = scopeAt(body, outcomes, end, { ...scope, locals }, previous);
      outcomes = await runGraph({ ...position, prefix: `${round}/` }, body, around);
      const nonSuccess = nonSuccessOf(position, outcomes);
      if (nonSuccess) return nonSuccess;

      previous = finalValue(body, outcomes, previous);
      const after = scopeAt(body, outcomes, end, around, previous);
      const score = best ? scoreOf(best, after) : 0;
      // Of two rounds with equal scores the later is kept, since it has had more advice.
      if (!kept || score >= kept.score)
        kept = { score, success: { ...successOf(previous), inner: viewsAt(body, outcomes, end) } };
      if (until && (await holds(position.run, round, until, after))) return kept.success;
    }

    if (until)
      position.run.notice(
        `${path} reached its limit of ${maxIterations} rounds with ${until.name} still false.`,
        path,
      );
    return kept?.success as Success;
  },
});

function scoreOf(best: CompiledExpression, scope: ExpressionScope): number {
  const score = evaluate(best, scope);
  if (typeof score === "number") return score;
  throw new InputError(`best needs a number, but ${best.source} is ${describeValue(score)}.`, {
    code: "type_mismatch",
  });
}
